import type { Instant } from '@kith/contracts';
import { isBeingPerceived, mayWaitForFiles, PERCEPTION_WAIT, type Turn } from '@kith/core';
import type * as store from '@kith/store';

/**
 * Tells whether a turn should wait for a file. It waits for those of its own messages, and for new ones among the
 * `recent` lines before them: in a room, a photo may be for nobody and the question about it for a persona.
 */
export function awaitsFiles(
  turn: Turn,
  unsettled: store.Unsettled[],
  recent: store.HistoryLine[],
  now: Instant,
): boolean {
  const own = unsettled.filter(({ turnId, hidden }) => turnId === turn.id && !hidden);
  const before = recent.filter(({ seq, at }) => seq < (own.at(-1)?.seq ?? Infinity) && at + PERCEPTION_WAIT > now);
  return mayWaitForFiles(turn, now) && [...own, ...before].some(isBeingPerceived);
}
