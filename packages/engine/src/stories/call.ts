// A beat's call is stored, approved, run and audited as a model's is. The story tells how it ended, so the persona does not.
import { type Metadata, SECOND } from '@kith/contracts';
import { newTurn, type Turn } from '@kith/core';
import * as store from '@kith/store';
import { endCall, recordRequest, scheduleCall } from '../actions/record.ts';
import { blankCall } from '../actions/request.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { newId } from '../ids.ts';
import { planReportTurn } from '../transition/planned.ts';

/** Every call names a turn, which has its trace. A beat's call gets one that has ended and says nothing. */
function addSilentTurn({ changedTurns, now }: LockedConversation): Turn {
  const ended = { trigger: 'operator', isOpen: false, state: 'completed', outcome: 'silent', endedAt: now } as const;
  const turn = { ...newTurn(newId('turn', now), now), ...ended };
  changedTurns.set(turn.id, { turn, trace: [], recalled: undefined });
  return turn;
}

/** Calls an action of the persona in view. If its user must confirm, the persona asks them. */
export async function callForBeat(
  seat: LockedConversation,
  runId: string,
  { id, name, approval, expirySeconds }: store.ActionRow,
  given: Metadata,
): Promise<store.CallRow> {
  const { room, conversation, now } = seat;
  const call: store.CallRow = {
    ...blankCall(seat, addSilentTurn(seat), name, given),
    actionId: id,
    metadata: room ? {} : conversation.inboundMetadata,
    approval,
    runId,
    ...(approval !== 'none' && { status: 'waiting', expiresAt: now + expirySeconds * SECOND }),
    ...(approval === 'user' && { unreported: 'waiting' }),
  };
  recordRequest(seat, call);
  scheduleCall(seat, call, call.expiresAt ?? now);
  if (call.unreported) await planReportTurn(seat, 'action', now);
  return call;
}

/** Ends a call that still waits for a decision. One that has been approved goes on. */
export async function withdrawCall(seat: LockedConversation, id: string): Promise<void> {
  const call = await store.findCall(seat.tx, id);
  if (call?.status !== 'waiting') return;
  await store.dropStep(seat.tx, 'act', `${call.conversationId}.${id}`);
  endCall(seat, call, { status: 'refused', error: 'Its story has ended.' });
}
