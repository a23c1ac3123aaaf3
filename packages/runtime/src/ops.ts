import { authenticator } from './access.ts';
import { checkMayScrape } from './bearer.ts';
import { readiness } from './health.ts';
import { serveHealth } from './ops-server.ts';
import type { Runtime } from './runtime.ts';
import type { Running } from './shutdown.ts';

/** Serves the health and metrics routes of a worker that runs without a gateway. */
export function serveOps(runtime: Runtime, port: number): Promise<Running> {
  const authenticate = authenticator(runtime, runtime.config.apiKey);
  return serveHealth(runtime, port, {
    readiness: () => readiness(runtime),
    async scrape(key) {
      checkMayScrape(await authenticate(key));
      return runtime.metrics.scrape({ withBacklog: false });
    },
  });
}
