import { type Instant, MINUTE, type Outcome, type Trigger } from '@kith/contracts';
import { type Opening, plannedTurn, type Turn } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { newId } from '../ids.ts';

/** Stores a turn for later, with a step of its own. Gives its id. */
export async function planTurn(
  locked: LockedConversation,
  trigger: Trigger,
  opening: Opening,
  dueAt: Instant,
): Promise<string> {
  const { tx, seat, now, due } = locked;
  const turn = plannedTurn(newId('turn', now), trigger, opening, now, dueAt);
  await store.saveTurn(tx, seat, turn);
  due.push(...(await store.putStep(tx, { kind: 'open', subject: `${seat.id}.${turn.id}`, dueAt, lane: 'live' })));
  return turn.id;
}

/** Plans a turn that reports the persona's calls. It is dropped if other turns have reported them all by then. */
export function planReportTurn(
  locked: LockedConversation,
  trigger: 'action' | 'reminder',
  dueAt: Instant,
  { anyHour } = { anyHour: true },
): Promise<string> {
  return planTurn(locked, trigger, { reason: null, anyHour, isReport: true }, dueAt);
}

/**
 * Marks a completed turn's reports as made, if its whole reply went out. A turn that ends as silent may have had a draft
 * that was dropped. If any call is still unreported, this plans another turn for it.
 */
export async function settleReports(locked: LockedConversation, { progress }: Turn, outcome: Outcome): Promise<void> {
  const { tx, seat, now } = locked;
  const { reports, acts, urgent, opening } = progress;
  if (reports.length === 0 && acts === 0 && !urgent && !opening?.isReport) return;
  if (outcome === 'replied') for (const report of reports) tx.defer(store.markReported(tx, report, now));
  if (await store.hasUnreportedCalls(tx, seat.id))
    await planReportTurn(locked, 'action', now + (urgent ? 15 : 1) * MINUTE);
}
