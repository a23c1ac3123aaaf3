import * as store from '@kith/store';
import { endCall } from '../actions/record.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { wakeRequests } from '../conversation/requests.ts';
import { applyToTurn } from '../transition/apply.ts';

const LEFT = 'The persona left the room.';

/** Ends the calls, reminders and requested turns of a seat that is about to be deleted, each with its event. */
export async function endPlansOf(leaving: LockedConversation): Promise<void> {
  const { tx, conversation, seat, now } = leaving;
  for (const call of await store.openCalls(tx, seat.id))
    endCall(leaving, call, { status: call.status === 'running' ? 'failed' : 'refused', error: LEFT, quiet: true });
  for (const turn of await store.unendedTurns(tx, seat.id))
    if (!turn.isOpen && turn.progress.opening) await applyToTurn(leaving, { type: 'opening', turn, refusal: LEFT });
  // A failed turn is opened again, so that its lines are settled when the seat's open turn is dismissed.
  const failed = seat.failedTurnId && (await store.findTurn(tx, seat.failedTurnId));
  if (failed) await applyToTurn(leaving, { type: 'retry', turn: failed });
  deferSteps(leaving, wakeRequests(tx, conversation.id, now));
}
