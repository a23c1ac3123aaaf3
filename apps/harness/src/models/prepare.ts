import { ggufFile } from './servers.ts';
import { CHAT, EMBEDDER, RERANKER } from './weights.ts';

/** Downloads and converts the models, or says what to install, before any test starts. */
export async function setup(): Promise<void> {
  for (const weights of [CHAT, EMBEDDER, RERANKER]) await ggufFile(weights);
}
