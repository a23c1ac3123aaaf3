import { setTimeout as sleep } from 'node:timers/promises';
import { KithApiError, type KithClient } from '@kith/client';
import { type Log, SECOND } from '@kith/contracts';
import { type Platform, PlatformError } from './platform.ts';

/** One persona on one platform. */
export interface Bot {
  kith: KithClient;
  platform: Platform;
  personaId: string;
  log: Log;
  /** Once it aborts, no new work starts. */
  signal: AbortSignal;
}

export const idsOf = ({ platform, personaId }: Bot): Record<string, string> => ({ platform: platform.name, personaId });

export const prefixOf = ({ platform }: Bot): string => `${platform.name}:`;

const LONGEST_WAIT = 10 * SECOND;

function mayPass(error: unknown): error is KithApiError | PlatformError {
  if (error instanceof PlatformError) return error.kind === 'later';
  return error instanceof KithApiError && (error.status >= 500 || [0, 408, 429].includes(error.status));
}

/** Repeats a request through an outage, which is logged once. With `signal` null, it goes on while the bot stops. */
export async function persist<T>(
  bot: Bot,
  work: () => Promise<T>,
  signal: AbortSignal | null = bot.signal,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    signal?.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      signal?.throwIfAborted();
      if (!mayPass(error)) throw error;
      if (failures === 0)
        bot.log.warn({ ...idsOf(bot), error: error.message }, 'A request failed, and is tried until it works');
      const backoff = Math.min(LONGEST_WAIT, 250 * 2 ** failures);
      await sleep(Math.max(backoff, (error.retryAfterSeconds ?? 0) * SECOND), undefined, signal ? { signal } : {});
    }
  }
}

/** Ends early once `work` has. */
export function pause(ms: number, work: Promise<unknown>): Promise<unknown> {
  const ended = new AbortController();
  return Promise.race([work, sleep(ms, undefined, { signal: ended.signal })]).finally(() => ended.abort());
}

/** For `catch`: gives undefined for these problems, and throws any other. */
export const unless =
  (...codes: string[]) =>
  (error: unknown): undefined => {
    if (error instanceof KithApiError && codes.includes(error.code)) return undefined;
    throw error;
  };

export async function stopOpeners(bot: Bot, id: string): Promise<void> {
  const change = (): Promise<unknown> =>
    bot.kith.request('patch', '/v1/conversations/{id}', { id, body: { openers: false } });
  await persist(bot, change).catch(unless('conversation_not_found'));
}
