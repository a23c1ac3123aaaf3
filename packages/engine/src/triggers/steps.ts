import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { commitPersonaStep } from '../persona/lock.ts';
import { type Handlers, tryLater } from '../step.ts';
import { fanOut } from './fan-out.ts';
import { fire } from './fire.ts';

/** Follows a persona's move with the next page of its triggers. */
function retime(engine: Engine, step: DueStep): Promise<DueStep[]> {
  const [key = '', movedAt, after = ''] = step.subject.split('.');
  return commitPersonaStep(engine, key, step, async ({ tx, now, due }) => {
    due.push(...(await store.retimeTriggersOfPersona(tx, { key, movedAt: Number(movedAt), after }, now)));
  });
}

export const triggerSteps = {
  retime: { run: retime, giveUp: tryLater },
  trigger: { run: (engine, step) => fire(engine, step), giveUp: fire },
  fan_out: {
    run: (engine, step) => fanOut(engine, step),
    // Nothing would order the trigger's own step again, where a pass is followed by the next.
    giveUp: (engine, step, failure) => (step.subject.split('.').length > 2 ? fanOut : tryLater)(engine, step, failure),
  },
} satisfies Handlers;
