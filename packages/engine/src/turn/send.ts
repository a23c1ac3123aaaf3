import type { DueStep } from '@kith/contracts';
import type { Engine } from '../engine.ts';
import type { Failure } from '../steps/handler.ts';
import { commitStep, transition } from './transition.ts';

/** Writes the due bubble with its event and deliveries, then starts the next or completes the turn. */
export function send(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return commitStep(engine, step, (held) => transition(held, { type: 'send' }));
}

export function failTurn(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return commitStep(engine, step, (held) => transition(held, { type: 'fail', ...failure }));
}
