// The health and metrics routes of a process that has no gateway. This file needs no database or queue.
import { createServer, type IncomingMessage } from 'node:http';
import { type Config, KithError, type Log } from '@kith/contracts';
import { bearerOf } from './bearer.ts';
import { listen } from './listen.ts';
import type { Running } from './shutdown.ts';

export const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

export interface Ops {
  /** Throws unless the process is ready. */
  readiness(): object | Promise<object>;
  /** Gives the text for Prometheus, or throws if this key may not read it. */
  scrape(key: string | undefined): Promise<string>;
}

export async function serveHealth(
  { config, log }: { config: Config; log: Log },
  port: number,
  ops: Ops,
): Promise<Running> {
  async function answer({ url, headers }: IncomingMessage): Promise<string | object> {
    const path = url?.split('?')[0];
    if (path === '/healthz') return { status: 'ok' };
    if (path === '/readyz') return ops.readiness();
    if (path !== '/metrics') throw new KithError('not_found', 'This port serves /healthz, /readyz and /metrics.');
    return ops.scrape(bearerOf(headers.authorization));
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
      } = error instanceof KithError ? error : new KithError('internal', 'The process failed on this request.');
      response
        .writeHead(status, { 'content-type': 'application/problem+json' })
        .end(JSON.stringify({ status, code, detail }));
    }
  });
  log.info({ url: await listen(server, config.host, port, 'KITH_OPS_PORT') }, 'Serving health and metrics');
  return { stop: async () => void server.close().closeAllConnections() };
}
