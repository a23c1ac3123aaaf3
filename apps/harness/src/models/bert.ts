// Rewrites the files of BERT models into the form that Ollama's converter reads.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonAt, Safetensors } from './safetensors.ts';

/** Copies an embedding model with its way of pooling in the main config, since Ollama reads no subfolder. */
export function copyFlat(from: string, to: string): void {
  cpSync(from, to, { recursive: true, filter: (path) => !path.endsWith('1_Pooling') });
  const config = { ...jsonAt(from, 'config.json'), ...jsonAt(from, '1_Pooling', 'config.json') };
  writeFileSync(join(to, 'config.json'), JSON.stringify(config));
  writeFileSync(join(to, 'modules.json'), readFileSync(join(from, 'modules.json'), 'utf8').replace('1_Pooling', '.'));
}

/** Gives llama.cpp's name for a tensor of the scoring head, and a plain BERT's name for any other. */
const renamed = (name: string): string =>
  name
    .replace(/^bert\./, '')
    .replace('pooler.dense', 'cls')
    .replace('classifier', 'cls.output');

/**
 * BERT tells a query from a passage by their token types, but llama.cpp gives every token the first type. With the mean
 * of both types in its place, the scores are nearer to the model's own, though not the same.
 */
function averageTokenTypes(table: Buffer): void {
  const row = table.length / 2;
  for (let at = 0; at < row; at += Float32Array.BYTES_PER_ELEMENT)
    table.writeFloatLE((table.readFloatLE(at) + table.readFloatLE(row + at)) / 2, at);
}

/** Copies a BERT cross-encoder in the form of a plain BERT, which Ollama converts with its scoring head intact. */
export function copyAsPlainBert(from: string, to: string): void {
  cpSync(from, to, { recursive: true });
  const config = { ...jsonAt(from, 'config.json'), architectures: ['BertModel'] };
  writeFileSync(join(to, 'config.json'), JSON.stringify(config));
  writeFileSync(join(to, 'modules.json'), '[]');

  const file = new Safetensors(from);
  const types = file.tensors.find(({ name }) => name === 'bert.embeddings.token_type_embeddings.weight');
  if (!types) throw new Error(`${from} holds no BERT cross-encoder.`);
  averageTokenTypes(types.data);
  file.saveRenamed(to, renamed);
}
