import type { IncomingHttpHeaders } from 'node:http';
import { KithClient } from '@kith/client';
import { KithError } from '@kith/contracts';
import { type Authenticate, bearerOf, urlOf } from '@kith/runtime';
import type { Hono } from 'hono';
import { readJson } from './body.ts';
import type { Env } from './context.ts';
import { allowsOrigin } from './cors.ts';

/** Gives a `fetch` that hands on the caller's trace, so that the routes which a tool calls continue it. */
function continuing({ traceparent, tracestate = '' }: IncomingHttpHeaders): typeof fetch | undefined {
  if (!traceparent) return undefined;
  const trace = { traceparent: String(traceparent), tracestate: String(tracestate) };
  return (url, init) =>
    fetch(url, { ...init, headers: { ...Object.fromEntries(new Headers(init?.headers)), ...trace } });
}

/**
 * Serves MCP over HTTP. The tools call this gateway's own routes with the caller's key, so roles, rate limits and the
 * audit log apply to them too.
 */
export function serveMcp(app: Hono<Env>, authenticate: Authenticate, origins: string[], stopping: AbortSignal): void {
  app.all('/mcp', async (c) => {
    const { headers, socket, method } = c.env.incoming;
    if (headers.origin !== undefined && !allowsOrigin(origins, headers.origin))
      throw new KithError('forbidden', 'This origin is not in KITH_CORS_ORIGINS.');
    const apiKey = bearerOf(headers.authorization);
    await authenticate(apiKey);
    const body = method === 'POST' ? await readJson(c) : undefined;
    const url = urlOf(socket.localAddress ?? '', socket.localPort ?? 0);
    const kith = new KithClient({ url, apiKey, retries: 0, fetch: continuing(headers) });
    const { answerOverHttp } = await import('@kith/mcp');
    const request = new Request(c.req.url, {
      method: c.req.method,
      headers: c.req.raw.headers,
      signal: c.req.raw.signal,
    });
    // Each request gets its own signal, since `AbortSignal.any` leaks a little memory on the long-lived `stopping`.
    const ending = new AbortController();
    const end = (): void => ending.abort();
    stopping.addEventListener('abort', end);
    c.env.outgoing.on('close', () => stopping.removeEventListener('abort', end));
    if (stopping.aborted) end();
    return answerOverHttp(kith, request, body, ending.signal);
  });
}
