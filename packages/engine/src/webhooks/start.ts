import type { DueStep, Instant } from '@kith/contracts';
import * as store from '@kith/store';

/** Writes events to the log and starts their webhooks, in the caller's transaction. Gives the `deliver` steps that are due. */
export async function publishEvents(tx: store.Transaction, events: store.NewEvent[], now: Instant): Promise<DueStep[]> {
  if (events.length === 0) return [];
  tx.defer(store.insertEvents(tx, events));
  return store.startDeliveries(tx, events, now);
}
