import { SECOND } from '@kith/contracts';
import { actionSteps, createStepRunner, STEPS } from '@kith/engine';
import { combine, type Running, type Runtime, repeat, startWorker } from '@kith/runtime';
import { rollUpUsage } from '@kith/store';

/** Drafts replies, calls actions, screens messages, and sums up what the models cost. */
export function startResponseWorker(runtime: Runtime): Running {
  return combine(
    startWorker(
      runtime,
      'response',
      createStepRunner(runtime, {
        draft: STEPS.draft,
        render: STEPS.render,
        screen: STEPS.screen,
        judge: STEPS.judge,
        screen_file: STEPS.screen_file,
        judge_file: STEPS.judge_file,
        speaker: STEPS.speaker,
        story: STEPS.story,
        ...actionSteps(runtime.outbound),
      }),
    ),
    repeat('usage roll-up', runtime.log, async () => ((await rollUpUsage(runtime.db)) > 1000 ? 0 : 2 * SECOND)),
  );
}
