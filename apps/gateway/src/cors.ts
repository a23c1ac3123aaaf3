import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import type { Env } from './context.ts';

export const allowsOrigin = (origins: string[], origin: string): boolean =>
  origins.includes(origin) || origins.includes('*');

/**
 * Applies Hono's CORS to requests from the given origins. Other requests skip it, because it would answer their OPTIONS
 * with 204 before the key or the origin is checked.
 */
export function corsFor(origins: string[]): MiddlewareHandler<Env> {
  const allow = cors({
    origin: (origin) => origin,
    allowMethods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
    allowHeaders: [
      'Authorization',
      'Content-Type',
      'If-Match',
      'Last-Event-ID',
      'MCP-Protocol-Version',
      'Mcp-Method',
      'Mcp-Name',
      'Range',
      'traceparent',
      'tracestate',
    ],
    exposeHeaders: [
      'ETag',
      'Retry-After',
      'Kith-Cursor',
      'X-Request-Id',
      'Content-Disposition',
      'Content-Range',
      'Accept-Ranges',
    ],
    maxAge: 7200,
  });
  return (c, next) => {
    const origin = c.req.header('origin');
    if (origin && allowsOrigin(origins, origin)) return allow(c, next);
    c.env.outgoing.setHeader('vary', 'Origin');
    return next();
  };
}
