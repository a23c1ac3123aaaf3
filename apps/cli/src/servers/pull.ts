import { createInterface } from 'node:readline';
import { KithError } from '@kith/contracts';
import { z } from 'zod';
import { type Endpoint, send } from './endpoint.ts';

const Update = z.object({
  status: z.string().default(''),
  error: z.string().optional(),
  digest: z.string().optional(),
  total: z.number().optional(),
  completed: z.number().default(0),
});

/** The bytes of all the layers that Ollama has named so far. */
export interface Downloaded {
  completed: number;
  total: number;
}

async function follow(endpoint: Endpoint, model: string, onProgress: (bytes: Downloaded) => void): Promise<void> {
  const { body, statusCode } = await send(endpoint, '/api/pull', { model });
  const layers = new Map<string, Downloaded>();
  const sum = (field: keyof Downloaded): number => [...layers.values()].reduce((all, layer) => all + layer[field], 0);
  for await (const line of createInterface({ input: body })) {
    if (!line.trim()) continue;
    const { status, error, digest, total, completed } = Update.parse(JSON.parse(line));
    // Ollama has sent its 200 by the time that a download fails, so the error is a line of the stream.
    if (error) throw new Error(error);
    if (status === 'success') return;
    if (!digest || !total) continue;
    layers.set(digest, { completed, total });
    onProgress({ completed: sum('completed'), total: sum('total') });
  }
  throw new Error(statusCode === 200 ? 'the download ended early' : `it answered ${statusCode}`);
}

/** Has Ollama download a model, and resolves once it is whole. */
export async function pull(endpoint: Endpoint, model: string, onProgress: (bytes: Downloaded) => void): Promise<void> {
  await follow(endpoint, model, onProgress).catch((error: Error) => {
    const fix = /does not exist|not found|invalid model/.test(error.message)
      ? 'Check the name at https://ollama.com/library.'
      : 'Check its network and disk space, then run setup again: the download resumes.';
    throw new KithError('unavailable', `Ollama could not pull ${model}: ${error.message}. ${fix}`);
  });
}
