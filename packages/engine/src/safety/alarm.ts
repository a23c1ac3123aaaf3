import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { seatsOf } from '../conversation/seats.ts';
import { applyToTurn } from '../transition/apply.ts';

/**
 * Has a persona answer at once the lines that got this helpline. In a room those are the personas that have yet to
 * answer them, or else one that already has. Lines that were for no persona get only the helpline.
 */
export async function alarm(
  locked: LockedConversation,
  lines: { id: string }[],
  helpline: store.MessageRow,
): Promise<void> {
  if (!locked.room) return applyToTurn(locked, { type: 'alarm' });
  const { tx } = locked;
  const cued = await store.cuedWith(
    tx,
    lines.map(({ id }) => id),
  );
  const seats = await seatsOf(locked, [...new Set(cued.map(({ personaKey }) => personaKey))]);
  const answering = seats.filter(({ turn }) => cued.some(({ turnId }) => turnId === turn?.id));
  for (const seat of answering.length > 0 ? answering : seats.slice(0, 1)) {
    await applyToTurn(seat, { type: 'alarm' });
    if (!seat.turn) continue;
    // A turn serves the user of its newest cue. This cue is settled at once, since the helpline is no line to answer.
    const { id: messageId, seq, userId } = helpline;
    await store.insertCue(tx, { seatId: seat.seat.id, messageId, turnId: seat.turn.id, seq, userId, hop: 0 });
    await store.settleMessages(tx, seat.seat.id, [messageId]);
  }
}
