import { type Instant, SECOND } from '@kith/contracts';
import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';

/** A queued opener checks again after this long for each turn ahead of it, so a long line costs few checks. */
const PER_TURN_AHEAD = 2 * SECOND;

interface Place {
  /** Openers go in the order of this time, and then of their ids. Waiting in line does not move it. */
  readyAt: Instant;
  /** When the opener should check again. It is now if nothing is ahead. */
  dueAt: Instant;
}

/**
 * Finds a due opener's place among the turns that the persona starts. Their steps may run in any order, so the order is
 * read from the turns.
 */
export async function placeInLine(
  { tx, seat, turn: open, now }: LockedConversation,
  { id, progress }: Turn,
): Promise<Place> {
  const others = (await store.plannedOpeners(tx, seat.id)).filter((other) => other.id !== id);
  // Openers that name no time wait for the same things, so none overtakes one that was asked for before it.
  const readyAt = others
    .filter((other) => other.id < id && !other.anyHour && !progress.opening?.anyHour)
    .reduce((latest, other) => Math.max(latest, other.readyAt), progress.readyAt ?? now);
  const planned = others.filter((other) => other.readyAt < readyAt || (other.readyAt === readyAt && other.id < id));
  const ahead = planned.length + (open && open.trigger !== 'message' ? 1 : 0);
  return { readyAt, dueAt: ahead === 0 ? now : Math.max(readyAt, now + ahead * PER_TURN_AHEAD) };
}
