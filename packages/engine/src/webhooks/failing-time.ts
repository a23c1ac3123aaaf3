// Deliveries die and endpoints are disabled by how long they have failed. That time is counted between tries that
// failed, so neither Kith's own downtime nor a stretch with nothing to send counts against a receiver.
import { HOUR, type Instant, MINUTE } from '@kith/contracts';
import { deliveryRetryMs } from '@kith/core';
import type { DeliveryRow, Endpoint } from '@kith/store';

/** Work that is later than this means that Kith was off or far behind. It is longer than any request may take. */
export const LATE_AFTER = 5 * MINUTE;

/** A late try still counts for up to this long, so that retries go on backing off while the workers are behind. */
const MOST_WHEN_LATE = HOUR;

/** Gives how much of the time since a delivery's last try counts as failure, when it fails again `now`. */
export function failedSinceLastTry(
  { failingSince, triedAt, notBefore }: DeliveryRow,
  { resumedAt }: Endpoint,
  now: Instant,
): number {
  if (failingSince === null || triedAt === null) return 0;
  const longestBackoff = deliveryRetryMs(triedAt - failingSince, () => 1);
  const plannedWait = Math.max(longestBackoff, (notBefore ?? 0) - triedAt);
  const running = Math.max(0, now - Math.max(triedAt, resumedAt ?? 0));
  return now - triedAt > plannedWait + LATE_AFTER ? Math.min(running, plannedWait, MOST_WHEN_LATE) : running;
}
