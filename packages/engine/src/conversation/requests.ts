// The turns that an operator has asked for in a room share one `open` step. It is parked while none of them can open,
// and a change that may let one open makes it due.
import type { DueStep, Instant } from '@kith/contracts';
import * as store from '@kith/store';
import type { LockedConversation } from './lock.ts';

export const requestsSubjectOf = (roomKey: string): string => `${roomKey}.requests`;

/** Tells whether the work under the lock has ended a seat's turn, or has left it waiting. */
export function hasComeToRest({ turn, nextStep }: LockedConversation): boolean {
  return nextStep !== undefined && (!turn || turn.state === 'waiting' || turn.progress.awaits !== null);
}

/** Makes the step due if it is parked. One that is due keeps its revision, or a busy room would void each of its jobs. */
export function wakeRequests(tx: store.Sql, roomKey: string, now: Instant): Promise<DueStep[]> {
  return store.unparkStep(tx, 'open', requestsSubjectOf(roomKey), now);
}
