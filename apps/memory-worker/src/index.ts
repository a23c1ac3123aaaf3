import { createStepRunner, STEPS } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/** Recalls memories for turns, extracts facts from chats, and indexes and embeds what is remembered. */
export function startMemoryWorker(runtime: Runtime): Running {
  return startWorker(
    runtime,
    'memory',
    createStepRunner(runtime, {
      recall: STEPS.recall,
      sleep: STEPS.sleep,
      embed: STEPS.embed,
      index: STEPS.index,
      adopt: STEPS.adopt,
    }),
  );
}
