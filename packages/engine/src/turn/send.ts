import type { DueStep } from '@kith/contracts';
import { audienceOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import type { Failure } from '../step.ts';
import { applyToTurn, commitStep } from '../transition/apply.ts';
import { hasLostItsFile } from '../transition/media.ts';

/**
 * Sends the next bubble. What was written before a minor came into the room is dropped, as when an operator speaks. So is
 * a reply whose file is gone.
 */
async function sendNext(locked: LockedConversation): Promise<void> {
  const isUnfit = (locked.turn?.progress.forAdults && audienceOf(locked).hasMinor) || (await hasLostItsFile(locked));
  return applyToTurn(locked, { type: isUnfit ? 'interjection' : 'send' });
}

/** Runs the `send` step: sends the bubble whose typing has ended, and any others that are due. */
export function send(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return commitStep(engine, step, (locked) => sendNext(locked).then(() => sendDue(locked)));
}

/** Writes each bubble that is due, with its event and deliveries, then starts the next or completes the turn. */
export async function sendDue(locked: LockedConversation): Promise<void> {
  while (locked.turn?.state === 'sending' && (locked.turn.progress.sendAt ?? Infinity) <= locked.now)
    await sendNext(locked);
}

/** Gives up any step of a turn, by failing the turn. */
export function failTurn(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return commitStep(engine, step, (locked) => applyToTurn(locked, { type: 'fail', ...failure }));
}
