import { createHash } from 'node:crypto';
import type { Monitor } from '@kith/bridge';
import { KithApiError, KithClient } from '@kith/client';
import { KithError, SECOND } from '@kith/contracts';
import { checkMayScrape, type Ops } from '@kith/runtime/process';

/**
 * Gives a bridge's health and metrics. The bridge has no database, so the gateway says whose a scraper's key is. While
 * the gateway is down, which is when the metrics are wanted most, the keys that it last accepted still work.
 */
export function opsOf(monitor: Monitor, gatewayUrl: string): Ops {
  const accepted = new Set<string>();

  async function checkKey(apiKey: string): Promise<void> {
    const hash = createHash('sha256').update(apiKey).digest('hex');
    const gateway = new KithClient({ url: gatewayUrl, apiKey, retries: 0, timeoutMs: 3 * SECOND });
    try {
      const { role, personaIds } = await gateway.request('get', '/v1/caller');
      checkMayScrape({ role, visibility: { personaIds: personaIds ?? undefined } });
      accepted.add(hash);
    } catch (error) {
      if (!(error instanceof KithApiError)) throw error;
      if (error.status === 401) {
        accepted.delete(hash);
        throw new KithError('unauthorized', 'The API key is not valid.');
      }
      if (!accepted.has(hash))
        throw new KithError('unavailable', 'The gateway, which checks the key, does not answer.');
    }
  }

  return {
    readiness: () => monitor.readiness(),
    async scrape(key) {
      if (!key) throw new KithError('unauthorized', 'Metrics need the header "Authorization: Bearer KEY".');
      await checkKey(key);
      return monitor.scrape();
    },
  };
}
