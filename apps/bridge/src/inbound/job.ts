import type { Bot } from '../bot.ts';
import { withRetries } from '../retries.ts';
import type { Notice } from './notices.ts';

/** How an arrival ended, and what its user must be told. */
export interface Settled {
  outcome: 'accepted' | 'repeated' | 'ignored' | 'unanswered' | 'refused';
  notice?: Notice;
}

/** The work of passing one arrival on to Kith. */
export interface Job {
  /** It throws Kith's `rate_limited` if its user has to wait, and is then called again. */
  attempt(): Promise<Settled>;
  /** Settles an arrival that is over the rate limit and can wait no longer. */
  giveWay(): Promise<Settled>;
}

/** Makes a request that counts against a user's rate limit. It waits out an outage, and not that limit. */
export const underLimit = <T>(bot: Bot, request: () => Promise<T>): Promise<T> =>
  withRetries(bot, request, { except: ['rate_limited'] });
