import { found, KithError, type Result } from '@kith/contracts';
import { isRequested, type Turn } from '@kith/core';
import * as store from '@kith/store';
import { markCancelled } from '../actions/reminders.ts';
import { deferSteps, type LockedConversation, withConversation } from '../conversation/lock.ts';
import { wakeRequests } from '../conversation/requests.ts';
import type { Engine } from '../engine.ts';
import { cancelPlanned } from '../openers/request.ts';
import { applyToTurn } from '../transition/apply.ts';
import { unsettledOf } from '../transition/unsettled.ts';

const CANCELLED = 'The turn was cancelled.';

const refusal = (why: string): KithError =>
  new KithError('turn_not_cancellable', `This turn cannot be cancelled: ${why}.`);

async function whyNotCancel(locked: LockedConversation, turn: Turn): Promise<string | null> {
  const { opening, acts, redo } = turn.progress;
  if (turn.endedAt !== null) return 'it has ended';
  if (!opening || redo || (await unsettledOf(locked, turn)).length > 0) return 'it answers a message';
  // An open turn may have taken over other turns' reports, which the user is owed.
  return turn.state !== 'waiting' || acts > 0 || (turn.isOpen && opening.isReport) ? 'it has begun' : null;
}

/** Ends a turn that the persona was to start, as silent. `by` is the caller's key, for the audit log. */
export async function cancelTurn(engine: Engine, id: string, by: string): Promise<Result<void>> {
  const { conversationId } = found(await store.findTurn(engine.db, id), 'turn', id);
  return withConversation(engine, conversationId, async (locked) => {
    const { tx, seat, room, now } = locked;
    const turn = found(await store.findTurn(tx, id), 'turn', id);
    const why = await whyNotCancel(locked, turn);
    if (why) throw refusal(why);

    if (turn.isOpen) return applyToTurn(locked, { type: 'withdrawn', turnIds: [id] });
    if (room && isRequested(turn)) {
      // The requests behind this one may have waited only for it.
      deferSteps(locked, wakeRequests(tx, room.key, now));
      return applyToTurn(locked, { type: 'opening', turn, refusal: CANCELLED });
    }
    const reminder = await store.findReminderOfTurn(tx, seat.id, id);
    // A reminder that is due has left its turn, and any reply may give it.
    if (!reminder && turn.trigger === 'reminder') throw refusal('it has begun');
    if (reminder) markCancelled(locked, reminder, by);
    await cancelPlanned(locked, id, CANCELLED);
  });
}
