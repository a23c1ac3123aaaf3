import { createStepRunner, STEPS } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/**
 * Opens users' files, recalls memories for turns, extracts facts from chats, reads documents, and indexes and embeds
 * what is remembered.
 */
export function startMemoryWorker(runtime: Runtime): Running {
  const { perceive, recall, sleep, embed, index, adopt, ingest, purge, embed_passages } = STEPS;
  return startWorker(
    runtime,
    'memory',
    createStepRunner(runtime, { perceive, recall, sleep, embed, index, adopt, ingest, purge, embed_passages }),
  );
}
