import { DAY, HOUR, type Instant, MINUTE, type Random, SECOND } from '@kith/contracts';
import { jittered } from './timing.ts';

/** A step that has been started this often without an outcome is given up. */
export const MAX_STEP_ATTEMPTS = 6;

export function stepRetryMs(attempts: number, random: Random): number {
  return jittered(Math.min(5 * SECOND, 250 * 2 ** attempts), random);
}

/** A delivery that has failed for this long is dead, and the next one in its conversation goes ahead. */
export const DELIVERY_DIES_AFTER = 3 * DAY;

/** An endpoint without a success for this long is disabled. */
export const ENDPOINT_DISABLED_AFTER = 5 * DAY;

/**
 * Returns the wait before a delivery is retried: twice the time that it has been failing, from a second to a day. The
 * wait depends on time and not on attempts, so probes use up no retries.
 */
export function deliveryRetryMs(failingFor: number, random: Random): number {
  return Math.min(DAY, jittered(Math.max(SECOND, 2 * failingFor), random));
}

/** Returns the wait before a failing endpoint is probed. With jitter and a sweep's lag, it stays under 30 s. */
export function probeMs(failingFor: number, random: Random): number {
  return jittered(Math.min(22 * SECOND, Math.max(3 * SECOND, failingFor / 2)), random);
}

/** A turn waits this long for a model before it fails. */
const MODEL_WAIT_LIMIT = HOUR;

/**
 * Returns when to ask a model again, or null if the wait limit would have passed. The provider's Retry-After is never
 * undercut.
 */
export function modelRetryAt(
  failingSince: Instant,
  now: Instant,
  retryAfterMs: number | null,
  random: Random,
): Instant | null {
  const deadline = failingSince + MODEL_WAIT_LIMIT;
  const earliest = now + (retryAfterMs ?? 0);
  if (earliest >= deadline) return null;
  const backoff = jittered(Math.min(30 * SECOND, Math.max(SECOND, (now - failingSince) / 3)), random);
  return Math.max(now + backoff, earliest + Math.round(random() * 0.1 * (retryAfterMs ?? 0)));
}

/**
 * Returns when a model's failure counts as having begun, for a retry that was due at `dueAt`. A retry that comes far
 * too late has waited for something else, such as Kith's own downtime or a pause, and that time is not the model's.
 */
export function stillFailingSince(failingSince: Instant | null, dueAt: Instant, now: Instant): Instant | null {
  if (failingSince === null || now - dueAt <= 5 * MINUTE) return failingSince;
  return Math.min(now, failingSince + now - dueAt);
}
