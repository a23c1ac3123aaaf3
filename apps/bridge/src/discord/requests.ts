// Requests to Discord's HTTP API. The library tracks the rate limits, and neither retries nor waits.
import { setTimeout as sleep } from 'node:timers/promises';
import { API } from '@discordjs/core';
import { REST, type ResponseLike } from '@discordjs/rest';
import type { DiscordBot, Log } from '@kith/contracts';
import { backoffMs } from '../backoff.ts';
import { toPlatformError } from './failure.ts';

type Request<T> = (api: API, options: { signal: AbortSignal }) => Promise<T>;

/** The longest time for one request, which may upload a file. */
const TIMEOUT_MS = 30_000;

/** Gives a random wait between half of the backoff and all of it, which is at most half a minute. */
export const jitteredBackoffMs = (failures: number): number => backoffMs(failures, 30_000) * (0.5 + Math.random() / 2);

export class Requests {
  readonly #api: API;
  /** How far Discord's clock is ahead of this machine's. */
  #skewMs = 0;

  constructor(
    private readonly settings: DiscordBot,
    private readonly log: Log,
  ) {
    this.#api = new API(
      new REST({
        api: settings.apiUrl.replace(/\/+$/, ''),
        retries: 0,
        rejectOnRateLimit: () => true,
        timeout: TIMEOUT_MS,
        makeRequest: (url, init) => this.#fetch(url, init as RequestInit),
      }),
    );
  }

  /** Turns a time of this machine into Discord's. */
  discordTime(at = Date.now()): number {
    return at + this.#skewMs;
  }

  /** Makes one try, and fails only with a `PlatformError`. */
  async once<T>(request: Request<T>, signal?: AbortSignal): Promise<T> {
    // The library never removes its listener from a signal, so each request gets a signal of its own.
    const own = new AbortController();
    const abort = (): void => own.abort();
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    try {
      // The library forgets the token after any 401, even one that is about a webhook.
      this.#api.rest.setToken(this.settings.token);
      return await request(this.#api, { signal: own.signal });
    } catch (error) {
      throw toPlatformError(error);
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Tries a read until it works. It gives undefined if the thing is gone, or if the bot may not see it. */
  async read<T>(request: Request<T>, signal: AbortSignal): Promise<T | undefined> {
    for (let failures = 0; ; failures++) {
      try {
        return await this.once(request, signal);
      } catch (error) {
        signal.throwIfAborted();
        const { kind, message, retryAfterSeconds } = toPlatformError(error);
        if (kind === 'unusable') throw error;
        const level = kind === 'later' && retryAfterSeconds === undefined ? 'warn' : 'debug';
        this.log[level]({ reason: message }, 'A read from Discord failed');
        if (kind !== 'later') return undefined;
        await sleep(retryAfterSeconds ? retryAfterSeconds * 1000 : jitteredBackoffMs(failures), undefined, { signal });
      }
    }
  }

  async #fetch(url: string, init: RequestInit): Promise<ResponseLike> {
    const sentAt = Date.now();
    const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(init.signal ? [init.signal] : [])]);
    const response = await fetch(url, { ...init, signal, redirect: 'error' });
    // The Date header has whole seconds, so it only bounds the skew. The estimate moves no further than it must.
    const date = Date.parse(response.headers.get('date') ?? '');
    if (date) this.#skewMs = Math.min(Math.max(this.#skewMs, date - Date.now()), date + 1000 - sentAt);
    return response as ResponseLike;
  }
}
