import type { DueStep } from '@kith/contracts';
import { lineAfter, nextReplyAt } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from './lock.ts';

/**
 * Brings a room's line up to date with the turns that changed under its lock. The `draft` step of a seat in line is parked,
 * and is due once that seat is first and the room's cap allows a reply. `before` is the room as it was locked.
 */
export function passFloor(
  { tx, seats, now }: LockedConversation,
  room: store.Room,
  before: store.Room,
): Promise<DueStep[]> | undefined {
  for (const [id, { turn }] of seats) room.line = lineAfter(room.line, id, turn);
  const [first] = room.line;
  const dueAt = nextReplyAt(room.replyTimes, room.repliesPerMinute, now);

  for (const [id, seat] of seats) {
    if (seat.nextStep?.kind !== 'draft' || !room.line.includes(id)) continue;
    // Others wait for whoever has the floor, so its draft is live work even if its persona has only just woken.
    seat.nextStep = { kind: 'draft', dueAt: id === first ? dueAt : null, lane: 'live' };
  }
  if (first === undefined || seats.get(first)?.nextStep) return undefined;
  if (first !== before.line[0]) return store.startDraft(tx, first, dueAt);
  return room.repliesPerMinute === before.repliesPerMinute ? undefined : store.retimeDraft(tx, first, dueAt, now);
}
