// Discord's rate limits. Its reference gives the global limit, and says that a route's must be read from the headers.
import { createHash } from 'node:crypto';
import { Raw } from '../../http.ts';

const WINDOW_MS = 1000;
const PER_ROUTE = 5;
const GLOBAL = 50;

export function tooFast(waitMs: number, scope: 'user' | 'shared' | 'global', code?: number): Raw {
  const global = scope === 'global';
  return new Raw(
    429,
    { message: 'You are being rate limited.', retry_after: waitMs / 1000, global, code },
    {
      'retry-after': String(Math.ceil(waitMs / 1000)),
      'x-ratelimit-scope': scope,
      ...(global && { 'x-ratelimit-global': 'true' }),
    },
  );
}

export class RateLimits {
  readonly #windows = new Map<string, { used: number; resetAt: number }>();

  /** Counts a request against a bot's global limit, and throws the answer if it is over. */
  countGlobal(botId: string, limitedUntil: number): void {
    if (limitedUntil > Date.now()) throw tooFast(limitedUntil - Date.now(), 'global');
    const { used, resetAt } = this.#count(botId);
    if (used > GLOBAL) throw tooFast(resetAt - Date.now(), 'global');
  }

  /** Counts a request against the bucket of its route and top-level resource, and adds the bucket's headers. */
  countRoute(route: string, resource: string, headers: Record<string, string>): void {
    const { used, resetAt } = this.#count(`${route} ${resource}`);
    Object.assign(headers, {
      'x-ratelimit-limit': String(PER_ROUTE),
      'x-ratelimit-remaining': String(Math.max(0, PER_ROUTE - used)),
      'x-ratelimit-reset': String(resetAt / 1000),
      'x-ratelimit-reset-after': String((resetAt - Date.now()) / 1000),
      'x-ratelimit-bucket': createHash('sha256').update(route).digest('hex').slice(0, 32),
    });
    if (used > PER_ROUTE) throw tooFast(resetAt - Date.now(), 'user');
  }

  #count(key: string): { used: number; resetAt: number } {
    let window = this.#windows.get(key);
    if (!window || window.resetAt <= Date.now()) window = { used: 0, resetAt: Date.now() + WINDOW_MS };
    this.#windows.set(key, window);
    window.used++;
    return window;
  }
}
