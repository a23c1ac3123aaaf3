import type { MiddlewareHandler } from 'hono';
import type { Env } from './context.ts';

export const allows = (origins: string[], origin: string): boolean => origins.includes(origin) || origins.includes('*');

/** Hono's own sets headers on its response object, which the event stream does not use. */
export function cors(origins: string[]): MiddlewareHandler<Env> {
  return async (c, next) => {
    const { incoming, outgoing } = c.env;
    const { origin } = incoming.headers;
    outgoing.setHeader('vary', 'Origin');
    if (!origin || !allows(origins, origin)) return next();
    outgoing.setHeader('access-control-allow-origin', origin);
    outgoing.setHeader('access-control-expose-headers', 'Retry-After, Kith-Cursor, X-Request-Id');
    if (incoming.method !== 'OPTIONS') return next();
    return c.body(null, 204, {
      'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE',
      'access-control-allow-headers':
        'Authorization, Content-Type, Last-Event-ID, MCP-Protocol-Version, Mcp-Method, Mcp-Name',
      'access-control-max-age': '7200',
    });
  };
}
