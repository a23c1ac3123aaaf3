import { LINES_IN_VIEW, whoAnswersCrisis } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { applyToTurn, cuePersonas } from '../transition/apply.ts';
import { membersOf } from '../transition/members.ts';

/** Gives the lines of a crisis that was for no persona to one that is not paused, if the rules want them answered. */
export async function answerUnclaimedCrisis(
  locked: LockedConversation,
  room: store.Room,
  lines: Pick<store.MessageRow, 'id' | 'seq' | 'userId'>[],
): Promise<void> {
  const userId = lines[0]?.userId ?? null;
  const [cast, recent] = await Promise.all([
    membersOf(locked, room),
    store.recentLines(locked.tx, room.key, LINES_IN_VIEW),
  ]);
  const ids = whoAnswersCrisis({ userId, personaId: null, at: locked.now }, { respond: room.respond, cast, recent });
  const seats = await seatsOf(locked, keysOf(room, ids));
  const personaId = ids.find((id) => seats.some(({ persona }) => persona.id === id && !persona.paused)) ?? ids[0];
  if (personaId === undefined) return;
  for (const line of lines)
    await cuePersonas(locked, [{ personaId, why: 'crisis' }], line, { userId, hop: 0, urgent: true });
}

/**
 * Has a persona answer at once the lines that got this helpline. In a room those are the personas that have yet to
 * answer them, or else one that already has.
 */
export async function alarm(
  locked: LockedConversation,
  lines: Pick<store.MessageRow, 'id' | 'seq' | 'userId'>[],
  helpline: store.MessageRow,
): Promise<void> {
  if (!locked.room) return applyToTurn(locked, { type: 'alarm' });
  const { tx } = locked;
  const cued = await store.cuedWith(
    tx,
    lines.map(({ id }) => id),
  );
  if (cued.length === 0) return answerUnclaimedCrisis(locked, locked.room, lines);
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
