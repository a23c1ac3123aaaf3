import { lineAfter, nextReplyAt } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from './lock.ts';

/**
 * Brings a room's line up to date with the turns that changed under its lock. The `draft` step of a seat in line is parked,
 * and is due once that seat is first and the room's cap allows a reply. `holder` had the floor when the lock was taken.
 */
export function passFloor(
  { tx, seats, now, due }: LockedConversation,
  room: store.Room,
  holder: string | undefined,
): void {
  for (const [id, { turn }] of seats) room.line = lineAfter(room.line, id, turn);
  const [first] = room.line;
  const dueAt = nextReplyAt(room.replyTimes, room.repliesPerMinute, now);

  for (const [id, seat] of seats) {
    if (seat.nextStep?.kind !== 'draft' || !room.line.includes(id)) continue;
    // Others wait for whoever has the floor, so its draft is live work even if its persona has only just woken.
    seat.nextStep = { kind: 'draft', dueAt: id === first ? dueAt : null, lane: 'live' };
  }
  if (first !== undefined && first !== holder && !seats.get(first)?.nextStep)
    tx.defer(store.startDraft(tx, first, dueAt).then((steps) => due.push(...steps)));
}
