// Real model servers, each on a free loopback port.
import { execFile } from 'node:child_process';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { Child, freePort, temporaryFolder } from '@kith/testkit';
import { CACHE, CHAT, fetchWeights, type Weights } from './weights.ts';

/** The name under which each server offers its model. */
export const MODEL = 'tested:latest';

export interface RealServer {
  origin: string;
  child: Child;
  stop(): Promise<void>;
}

/** `.ci/model-servers` installs each package in a folder of its own, since both bring a library called ggml-base. */
export function program(name: string, condaPackage: string): string {
  const folders = [join(CACHE, 'model-servers', condaPackage, 'bin'), ...(process.env.PATH ?? '').split(delimiter)];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is not installed. Run .ci/model-servers, or put it on the PATH.`);
  return path;
}

const run = promisify(execFile);

/** An Ollama with a home of its own, which holds one model: the GGUF file or the folder of safetensors at `source`. */
async function ollamaWith(source: string): Promise<RealServer & { gguf: string }> {
  const ollama = program('ollama', 'ollama');
  const [home, port] = [temporaryFolder('ollama'), await freePort()];
  const env = { HOME: home, OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: '1', OLLAMA_CONTEXT_LENGTH: '4096' };
  const child = new Child(ollama, ['serve'], { env });
  const stop = async (): Promise<void> => {
    // SIGTERM, so that it ends the process that holds the model too.
    await child.end('SIGTERM');
    rmSync(home, { recursive: true, force: true });
  };
  try {
    await child.line(/Listening on/);
    writeFileSync(join(home, 'Modelfile'), `FROM "${source}"`);
    await run(ollama, ['create', MODEL], { env, cwd: home, maxBuffer: Infinity });
    const { stdout } = await run(ollama, ['show', '--modelfile', MODEL], { env });
    return { origin: `http://${env.OLLAMA_HOST}`, child, stop, gguf: /^FROM (.*)/m.exec(stdout)?.[1] ?? '' };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A model as a GGUF file, which Ollama converts once. Eight bits a weight run several times faster than sixteen on a CPU. */
export async function ggufFile(weights: Weights): Promise<string> {
  const folder = await fetchWeights(weights);
  const path = `${folder}.q8_0.gguf`;
  if (existsSync(path)) return path;
  const changed = weights.copy && temporaryFolder('weights');
  if (changed) weights.copy?.(folder, changed);
  const converter = await ollamaWith(changed ?? folder).finally(() => changed && rmSync(changed, { recursive: true }));
  await run(program('llama-quantize', 'llama.cpp'), [converter.gguf, `${path}.part`, 'Q8_0']).finally(converter.stop);
  renameSync(`${path}.part`, path);
  return path;
}

export const startOllama = async (weights: Weights = CHAT): Promise<RealServer> => ollamaWith(await ggufFile(weights));

export async function llamaServerWith(gguf: string, flags: string[], env = process.env): Promise<RealServer> {
  const port = String(await freePort());
  const place = ['--host', '127.0.0.1', '--port', port];
  const model = ['--model', gguf, '--alias', MODEL];
  const child = new Child(program('llama-server', 'llama.cpp'), [...place, ...model, ...flags], { env });
  await child.line(/all slots are idle/);
  return { origin: `http://127.0.0.1:${port}`, child, stop: async () => void (await child.end()) };
}

export const startLlamaServer = async (...flags: string[]): Promise<RealServer> =>
  llamaServerWith(await ggufFile(CHAT), ['--ctx-size', '4096', '--parallel', '1', ...flags]);

export const SERVERS = [
  { name: 'Ollama', preset: 'ollama', start: startOllama },
  { name: 'llama-server', preset: 'compatible', start: startLlamaServer },
] as const;
