import { createStepRunner, STEPS } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/** Recalls memories for turns, extracts facts from chats, reads documents, and indexes and embeds what is remembered. */
export function startMemoryWorker(runtime: Runtime): Running {
  const { recall, sleep, embed, index, ingest, purge, embed_passages } = STEPS;
  return startWorker(
    runtime,
    'memory',
    createStepRunner(runtime, { recall, sleep, embed, index, ingest, purge, embed_passages }),
  );
}
