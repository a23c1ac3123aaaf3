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
import type { Payload } from './payload.ts';

const KEPT_ATTEMPTS = 20;

/** A typing event gets one try, with this timeout. */
export const TYPING_TIMEOUT = 2 * SECOND;
const TYPING_GRACE = 10 * SECOND;

export const isTyping = (delivery: DeliveryRow): boolean => delivery.type.endsWith('typing.started');

export function isStale(delivery: DeliveryRow, now: Instant): boolean {
  return isTyping(delivery) && now > delivery.at + (delivery.data as { durationMs: number }).durationMs + TYPING_GRACE;
}

export const succeeded = ({ status }: OutboundResult): boolean => status !== null && status >= 200 && status < 300;

/** Tells whether the receiver would take these events one by one. With a Retry-After, it asks for a rest instead. */
export function isTooLarge({ deliveries }: Payload, result: OutboundResult): boolean {
  return deliveries.length > 1 && result.status === 413 && result.retryAfter === null;
}

function logged({ body }: Payload, result: OutboundResult, started: Instant, now: Instant): Attempt {
  const refused = result.status !== null && !succeeded(result);
  const redirected = result.status !== null && result.status >= 300 && result.status < 400;
  return {
    at: iso(started),
    durationMs: now - started,
    status: result.status,
    error: result.error ?? (redirected ? 'Redirects are not followed' : null),
    response: refused ? cleanText(result.body.slice(0, 500)) : null,
    ...('events' in body && { batchId: body.id }),
  };
}

/** Gives the fields that a failure changes on a delivery. It adds `failedMs` to its failing time. */
function failure(
  delivery: DeliveryRow,
  result: OutboundResult,
  now: Instant,
  failedMs: number,
): Pick<DeliveryRow, 'status' | 'failingSince' | 'notBefore'> {
  const failedBefore = delivery.failingSince === null ? 0 : (delivery.triedAt ?? now) - delivery.failingSince;
  const failingSince = now - failedMs - failedBefore;
  const asked = result.status === null ? null : parseRetryAfter(result.retryAfter, now);
  const status = now - failingSince >= DELIVERY_DIES_AFTER ? 'dead' : 'pending';
  return { status, failingSince, notBefore: asked === null ? null : now + Math.min(DAY, asked) };
}

/**
 * Gives a request's deliveries as they are after its answer: delivered, dropped, dead, or still pending. Of a batch that
 * failed, only the first that stays pending counts as failing. The others wait behind it.
 */
export function afterAttempt(
  payload: Payload,
  result: OutboundResult,
  started: Instant,
  now: Instant,
  failedMs: number,
): DeliveryRow[] {
  const attempt = logged(payload, result, started, now);
  const first = payload.deliveries.find((delivery) => !isTyping(delivery));
  return payload.deliveries.map((delivery) => {
    const attempts = [...delivery.attempts, attempt].slice(-KEPT_ATTEMPTS);
    const tried = { ...delivery, attempts, attemptCount: delivery.attemptCount + 1, triedAt: now };
    if (succeeded(result)) return { ...tried, status: 'delivered', failingSince: null, notBefore: null };
    if (isTooLarge(payload, result)) return tried;
    if (isTyping(delivery)) return { ...tried, status: 'dropped' };
    return delivery === first ? { ...tried, ...failure(delivery, result, now, failedMs) } : tried;
  });
}
