import { type DueStep, found } from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversationIfExists, withRoomOf } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import { undoDisclosure } from '../conversation/state/disclosure.ts';
import type { Engine } from '../engine.ts';
import { applyToTurn } from '../transition/apply.ts';
import { unsettledOf } from '../transition/unsettled.ts';

/** Has a persona that has yet to send anything do without a bubble: it writes anew, or stays silent if that was its cue. */
async function takeBack(seat: LockedConversation, messageId: string): Promise<void> {
  const { turn, room } = seat;
  if (turn?.progress.sent !== 0) return;
  const lines = await unsettledOf(seat, turn);
  const isCue = lines.some(({ id }) => id === messageId);
  const { opening, urgent, acts } = turn.progress;
  if (isCue && lines.every(({ hidden }) => hidden) && !opening && !urgent && acts === 0)
    await applyToTurn(seat, { type: 'withdrawn', turnIds: [turn.id] });
  // A turn that is further back in line has not read the history yet.
  else if (room?.line[0] === seat.seat.id || urgent || turn.progress.bubbles.length > 0)
    await applyToTurn(seat, { type: 'interjection' });
}

/** Records that the platform refused a room's bubble or notice. A disclosure is then due again for its user. */
export async function markUndeliveredInRoom(engine: Engine, known: store.MessageRow): Promise<DueStep[]> {
  const { id, conversationId: roomKey, userId, author, kind } = known;
  async function mark(locked: LockedConversation): Promise<void> {
    if (found(await store.findMessage(locked.tx, id), 'message', id).status === 'undelivered') return;
    await store.markUndelivered(locked.tx, id);
    if (kind === 'disclosure' && locked.user.id === userId) undoDisclosure(locked);
    if (kind === 'disclosure' && userId === null) await store.forgetDisclosures(locked.tx, roomKey);
    if (author !== 'system') for (const seat of await everySeat(locked)) await takeBack(seat, id);
  }
  const asUser = userId === null ? undefined : await withRoomOf(engine, { roomKey, userId }, { mayAdmit: false }, mark);
  return found(asUser ?? (await withConversationIfExists(engine, roomKey, mark)), 'message', id).due;
}
