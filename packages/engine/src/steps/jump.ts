import { type Clock, type DueStep, type Instant, STEP_KINDS } from '@kith/contracts';
import { dueSteps } from '@kith/store';
import type { Engine } from '../engine.ts';
import type { Handlers } from '../step.ts';
import { createStepRunner } from './runner.ts';

/** A clock that stands still until it is moved. */
export class ManualClock implements Clock {
  constructor(private at: Instant) {}

  now(): Instant {
    return this.at;
  }

  set(at: Instant): void {
    this.at = at;
  }
}

export interface JumpingEngine extends Engine {
  clock: ManualClock;
}

/** Runs every step that falls due by `until` with no queue, jumping the clock from one due time to the next. */
export async function runUntil(
  engine: JumpingEngine,
  handlers: Handlers,
  until: Instant,
  onStep?: (step: DueStep) => void,
): Promise<void> {
  const { db, clock } = engine;
  const run = createStepRunner(engine, handlers);
  const kinds = STEP_KINDS.filter((kind) => handlers[kind]);
  for (;;) {
    const [step] = await dueSteps(db, kinds, until, 1);
    if (!step) break;
    clock.set(Math.max(clock.now(), step.dueAt));
    await run(step);
    onStep?.(step);
  }
  clock.set(Math.max(clock.now(), until));
}
