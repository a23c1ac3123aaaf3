import { setTimeout as sleep } from 'node:timers/promises';
import { KithApiError } from '@kith/client';
import { SECOND } from '@kith/contracts';
import { backoffMs } from './backoff.ts';
import { type Bot, idsOf, type NamedBot } from './bot.ts';
import { PlatformError } from './platform.ts';

const LONGEST_WAIT = 10 * SECOND;

export const hasCode = (error: unknown, ...codes: string[]): error is KithApiError =>
  error instanceof KithApiError && codes.includes(error.code);

function isTemporary(error: unknown): error is KithApiError | PlatformError {
  if (error instanceof PlatformError) return error.kind === 'later';
  // A tier's limit lasts until the next day, and a message that stayed unconfirmed so long would block other users.
  if (hasCode(error, 'tier_limit')) return false;
  return error instanceof KithApiError && (error.status >= 500 || [0, 408, 429].includes(error.status));
}

/**
 * Retries a request until an outage ends, and logs the outage once. It gives up when the bot stops, unless
 * `whileStopping` is set. A problem whose code is in `except` is left to the caller.
 */
export async function withRetries<T>(
  bot: NamedBot & Pick<Bot, 'log' | 'signal'>,
  work: () => Promise<T>,
  { whileStopping = false, except = [] }: { whileStopping?: boolean; except?: string[] } = {},
): Promise<T> {
  const signal = whileStopping ? undefined : bot.signal;
  for (let failures = 0; ; failures++) {
    signal?.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof KithApiError && except.includes(error.code)) throw error;
      if (!isTemporary(error)) throw error;
      if (failures === 0)
        bot.log.warn({ ...idsOf(bot), error: error.message }, 'A request failed, and is tried until it works');
      const backoff = backoffMs(failures, LONGEST_WAIT);
      await sleep(Math.max(backoff, (error.retryAfterSeconds ?? 0) * SECOND), undefined, signal ? { signal } : {});
    }
  }
}

/** Waits for `ms`, or until `work` settles. */
export function pause(ms: number, work: Promise<unknown>): Promise<unknown> {
  const ended = new AbortController();
  return Promise.race([work, sleep(ms, undefined, { signal: ended.signal })]).finally(() => ended.abort());
}

/** Makes a `catch` handler that returns undefined for these problem codes, and rethrows any other error. */
export const ignoring =
  (...codes: string[]) =>
  (error: unknown): undefined => {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  };

/** The problem codes of a chat or a message that was deleted, or whose user was erased. */
export const GONE = ['conversation_not_found', 'room_not_found', 'message_not_found', 'call_not_found'];

/** Tells whether the platform will never accept a request, although the bot can go on. */
export const isRefusal = (error: unknown): error is PlatformError =>
  error instanceof PlatformError && (error.kind === 'refused' || error.kind === 'blocked');

/** A `catch` handler that returns the platform's refusal, and rethrows any other error. */
export function asRefusal(error: unknown): PlatformError {
  if (isRefusal(error)) return error;
  throw error;
}
