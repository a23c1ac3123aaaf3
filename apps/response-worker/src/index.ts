import { createStepRunner, STEPS } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/** Drafts replies. */
export function startResponseWorker(runtime: Runtime): Running {
  return startWorker(runtime, 'response', createStepRunner(runtime, { draft: STEPS.draft }));
}
