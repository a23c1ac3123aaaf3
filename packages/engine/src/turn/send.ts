import type { DueStep } from '@kith/contracts';
import type { Held } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import type { Failure } from '../steps/handler.ts';
import { commitStep, transition } from './transition.ts';

/** Writes each bubble that is due, with its event and deliveries, then starts the next or completes the turn. */
export async function sendDue(held: Held): Promise<void> {
  while (held.turn?.state === 'sending' && (held.turn.progress.sendAt ?? Infinity) <= held.now)
    await transition(held, { type: 'send' });
}

export function send(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return commitStep(engine, step, (held) => transition(held, { type: 'send' }).then(() => sendDue(held)));
}

export function failTurn(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return commitStep(engine, step, (held) => transition(held, { type: 'fail', ...failure }));
}
