import { type Handlers, tryLater } from '../step.ts';
import { fanOut } from './fan-out.ts';
import { fire } from './fire.ts';

export const triggerSteps = {
  trigger: { run: (engine, step) => fire(engine, step), giveUp: fire },
  fan_out: {
    run: (engine, step) => fanOut(engine, step),
    // Nothing would order the trigger's own step again, where a pass is followed by the next.
    giveUp: (engine, step, failure) => (step.subject.split('.').length > 2 ? fanOut : tryLater)(engine, step, failure),
  },
} satisfies Handlers;
