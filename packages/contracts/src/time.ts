/** Milliseconds since 1970 in UTC: the one form an instant has inside Kith and in its tables. */
export type Instant = number;

export interface Clock {
  now(): Instant;
}

/** Gives a number in [0, 1). */
export type Random = () => number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Returns the clock minute that rate limits count `at` in, and the seconds until the next one. */
export function minuteOf(at: Instant): { minute: number; retryAfterSeconds: number } {
  const minute = Math.floor(at / MINUTE);
  return { minute, retryAfterSeconds: Math.ceil(((minute + 1) * MINUTE - at) / SECOND) };
}

export function iso(at: Instant): string;
export function iso(at: Instant | null): string | null;
export function iso(at: Instant | null): string | null {
  return at === null ? null : new Date(at).toISOString();
}

/** The wait that a Retry-After header asks for, in milliseconds, or null if it asks for none. */
export function parseRetryAfter(header: string | null | undefined, now: Instant): number | null {
  const value = header?.trim();
  if (!value) return null;
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * SECOND : Date.parse(value) - now;
  return wait > 0 ? Math.ceil(wait) : null;
}
