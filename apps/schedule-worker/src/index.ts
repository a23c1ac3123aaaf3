import { createStepRunner, STEPS } from '@kith/engine';
import { type Running, type Runtime, startWorker } from '@kith/runtime';

/** Prepares personas, plans their days and starts their openers. */
export function startScheduleWorker(runtime: Runtime): Running {
  const { prepare, portrait, plan, ahead, opener, open } = STEPS;
  return startWorker(runtime, 'schedule', createStepRunner(runtime, { prepare, portrait, plan, ahead, opener, open }));
}
