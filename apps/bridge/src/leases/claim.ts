import type { KithClient } from '@kith/client';
import { type Parsed, SECOND } from '@kith/contracts';

export type Answer = Parsed<'takeLease', 'response'> & {
  /** When the request was sent, by `performance.now()`. The lease lasts for at least `ttlMs` from then. */
  askedAt: number;
};

/** This process's requests for one bot's lease. */
export interface Claim {
  ttlMs: number;
  /** Takes or renews the lease, or else waits for it. */
  ask(signal: AbortSignal): Promise<Answer>;
  /** Gives up the lease, or stops waiting for it. It never rejects, since a lease that stays expires by itself. */
  release(): Promise<void>;
}

interface Claimant {
  kith: KithClient;
  holder: string;
  ttlSeconds: number;
  load(): number;
}

const RELEASE_MS = 3 * SECOND;

/**
 * The lease is named after the platform and not the bot. A persona's cursors are too, so two different bots of one
 * persona would both send its bubbles.
 */
export function claimOf({ kith, holder, ttlSeconds, load }: Claimant, personaId: string, platform: string): Claim {
  const lease = { id: personaId, name: `bridge:${platform}` };
  const ttlMs = ttlSeconds * SECOND;
  return {
    ttlMs,
    async ask(signal) {
      const askedAt = performance.now();
      const body = { holder, ttlSeconds, load: load() };
      // A request that hangs is tried again while the lease still lasts.
      const limits = { signal, timeoutMs: Math.max(SECOND, ttlMs / 3) };
      return {
        ...(await kith.request('put', '/v1/personas/{id}/leases/{name}', { ...lease, body, ...limits })),
        askedAt,
      };
    },
    async release() {
      const request = { ...lease, query: { holder }, signal: AbortSignal.timeout(RELEASE_MS) };
      await kith.request('delete', '/v1/personas/{id}/leases/{name}', request).catch(() => {});
    },
  };
}
