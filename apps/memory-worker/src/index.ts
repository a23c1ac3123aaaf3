import { createStepRunner, STEPS } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/** Ends waits, marks messages read and recalls. */
export function startMemoryWorker(runtime: Runtime): Running {
  return startWorker(runtime, 'memory', createStepRunner(runtime, { recall: STEPS.recall }));
}
