import { createServer } from 'node:http';
import { isReady, listen } from './health.ts';
import type { Runtime } from './runtime.ts';
import type { Running } from './shutdown.ts';

/** The health routes of a worker that runs without a gateway. */
export async function serveOps(runtime: Runtime, port: number): Promise<Running> {
  const server = createServer(async (request, response) => {
    const path = request.url?.split('?')[0];
    const status = path === '/healthz' ? 200 : path === '/readyz' ? ((await isReady(runtime)) ? 200 : 503) : 404;
    response.writeHead(status, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ status: { 200: 'ok', 404: 'not_found', 503: 'unavailable' }[status] }));
  });
  runtime.log.info({ url: await listen(server, runtime.config.host, port, 'KITH_OPS_PORT') }, 'Serving health');
  return { stop: async () => void server.close().closeAllConnections() };
}
