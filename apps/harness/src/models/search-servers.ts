// Real servers for the `embedding` and `rerank` purposes. Each offers its model as `MODEL`, under `origin`/v1.
import { Child, freePort } from '@kith/testkit';
import { ggufFile, llamaServerWith, MODEL, program, type RealServer, startOllama } from './servers.ts';
import { CACHE, EMBEDDER, fetchWeights, RERANKER } from './weights.ts';

/** These models are so small that more threads gain little, and two servers then run side by side. */
const ONE_THREAD = ['--threads', '1'];

export const startOllamaEmbedder = (): Promise<RealServer> => startOllama(EMBEDDER);

export const startLlamaEmbedder = async (...flags: string[]): Promise<RealServer> =>
  llamaServerWith(await ggufFile(EMBEDDER), ['--embeddings', ...ONE_THREAD, ...flags]);

/** Starts the cross-encoder on llama-server, whose scores only come near the model's own: see `averageTokenTypes`. */
export const startLlamaReranker = async (...flags: string[]): Promise<RealServer> =>
  llamaServerWith(await ggufFile(RERANKER), ['--reranking', ...ONE_THREAD, ...flags]);

/** Starts the cross-encoder on Infinity, which runs the weights as they were published and gives their true scores. */
export async function startInfinityReranker(): Promise<RealServer> {
  const port = String(await freePort());
  const place = ['--host', '127.0.0.1', '--port', port, '--url-prefix', '/v1'];
  const model = ['--model-id', await fetchWeights(RERANKER), '--served-model-name', MODEL];
  // Infinity pads a batch to its longest text, so small batches are quicker on a CPU.
  const engine = ['--engine', 'torch', '--device', 'cpu', '--batch-size', '8'];
  const env = { INFINITY_HOME: `${CACHE}/infinity`, DO_NOT_TRACK: '1', HF_HUB_OFFLINE: '1', OMP_NUM_THREADS: '1' };
  const flags = ['v2', ...place, ...model, ...engine, '--no-bettertransformer', '--no-model-warmup'];
  const child = new Child(program('infinity_emb', 'infinity'), flags, { env });
  await child.line(/Uvicorn running/);
  return { origin: `http://127.0.0.1:${port}`, child, stop: async () => void (await child.end()) };
}
