import { createServer, type IncomingMessage } from 'node:http';
import { KithError } from '@kith/contracts';
import { authenticator, bearerOf, checkMayScrape } from './access.ts';
import { listen, readiness } from './health.ts';
import { METRICS_TYPE } from './metrics.ts';
import type { Runtime } from './runtime.ts';
import type { Running } from './shutdown.ts';

/** Serves the health and metrics routes of a worker that runs without a gateway. */
export async function serveOps(runtime: Runtime, port: number): Promise<Running> {
  const authenticate = authenticator(runtime, runtime.config.apiKey);

  async function answer({ url, headers }: IncomingMessage): Promise<string | object> {
    const path = url?.split('?')[0];
    if (path === '/healthz') return { status: 'ok' };
    if (path === '/readyz') return readiness(runtime);
    if (path !== '/metrics') throw new KithError('not_found', 'A worker serves /healthz, /readyz and /metrics.');
    checkMayScrape(await authenticate(bearerOf(headers.authorization)));
    return runtime.metrics.scrape({ withBacklog: false });
  }

  const server = createServer(async (request, response) => {
    try {
      const body = await answer(request);
      response.writeHead(200, { 'content-type': typeof body === 'string' ? METRICS_TYPE : 'application/json' });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    } catch (error) {
      const {
        status,
        code,
        message: detail,
      } = error instanceof KithError ? error : new KithError('internal', 'The worker failed on this request.');
      response
        .writeHead(status, { 'content-type': 'application/problem+json' })
        .end(JSON.stringify({ status, code, detail }));
    }
  });
  runtime.log.info(
    { url: await listen(server, runtime.config.host, port, 'KITH_OPS_PORT') },
    'Serving health and metrics',
  );
  return { stop: async () => void server.close().closeAllConnections() };
}
