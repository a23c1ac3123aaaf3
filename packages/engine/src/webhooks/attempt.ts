import {
  type Attempt,
  cleanText,
  DAY,
  type Instant,
  iso,
  type OutboundResult,
  parseRetryAfter,
  SECOND,
} from '@kith/contracts';
import { DELIVERY_DIES_AFTER } from '@kith/core';
import type { DeliveryRow } from '@kith/store';

const KEPT_ATTEMPTS = 20;

/** A typing event gets one try, with this timeout. */
export const TYPING_TIMEOUT = 2 * SECOND;
const TYPING_GRACE = 10 * SECOND;

export const isTyping = (delivery: DeliveryRow): boolean => delivery.type.endsWith('typing.started');

export function isStale(delivery: DeliveryRow, now: Instant): boolean {
  return isTyping(delivery) && now > delivery.at + (delivery.data as { durationMs: number }).durationMs + TYPING_GRACE;
}

export const succeeded = ({ status }: OutboundResult): boolean => status !== null && status >= 200 && status < 300;

function logged(result: OutboundResult, started: Instant, now: Instant): Attempt {
  const refused = result.status !== null && !succeeded(result);
  const redirected = result.status !== null && result.status >= 300 && result.status < 400;
  return {
    at: iso(started),
    durationMs: now - started,
    status: result.status,
    error: result.error ?? (redirected ? 'Redirects are not followed' : null),
    response: refused ? cleanText(result.body.slice(0, 500)) : null,
  };
}

/**
 * Gives the delivery as it is after one attempt: delivered, dropped, dead, or still pending. A failure adds `failedMs`
 * to its failing time.
 */
export function afterAttempt(
  delivery: DeliveryRow,
  result: OutboundResult,
  started: Instant,
  now: Instant,
  failedMs: number,
): DeliveryRow {
  const attempts = [...delivery.attempts, logged(result, started, now)].slice(-KEPT_ATTEMPTS);
  const tried = { ...delivery, attempts, attemptCount: delivery.attemptCount + 1, triedAt: now };
  if (succeeded(result)) return { ...tried, status: 'delivered', failingSince: null, notBefore: null };
  if (isTyping(delivery)) return { ...tried, status: 'dropped' };

  const failedBefore = delivery.failingSince === null ? 0 : (delivery.triedAt ?? now) - delivery.failingSince;
  const failingSince = now - failedMs - failedBefore;
  const asked = result.status === null ? null : parseRetryAfter(result.retryAfter, now);
  const status = now - failingSince >= DELIVERY_DIES_AFTER ? 'dead' : 'pending';
  return { ...tried, status, failingSince, notBefore: asked === null ? null : now + Math.min(DAY, asked) };
}
