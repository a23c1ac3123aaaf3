import { createStepRunner, STEPS } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/** Prepares personas and plans their days. */
export function startScheduleWorker(runtime: Runtime): Running {
  return startWorker(runtime, 'schedule', createStepRunner(runtime, { prepare: STEPS.prepare, plan: STEPS.plan }));
}
