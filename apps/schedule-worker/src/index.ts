import { MINUTE } from '@kith/contracts';
import { calendarSteps, createStepRunner, prune, STEPS } from '@kith/engine';
import { combine, type Running, type Runtime, repeat, startWorker } from '@kith/runtime';

/** Prepares personas, plans their days, starts their openers, proposes rules, writes digests, and deletes what is past its retention. */
export function startScheduleWorker(runtime: Runtime): Running {
  const { prepare, portrait, plan, ahead, opener, open, trigger, fan_out, retime, propose, discard, digest } = STEPS;
  return combine(
    startWorker(
      runtime,
      'schedule',
      createStepRunner(runtime, {
        ...calendarSteps(runtime.outbound),
        prepare,
        portrait,
        plan,
        ahead,
        opener,
        open,
        trigger,
        fan_out,
        retime,
        propose,
        discard,
        digest,
      }),
    ),
    repeat('retention', runtime.log, async () => ((await prune(runtime, runtime.config)) ? 50 : MINUTE)),
  );
}
