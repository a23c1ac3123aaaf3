import { createHash, timingSafeEqual } from 'node:crypto';
import { KithError } from '@kith/contracts';
import type { MiddlewareHandler } from 'hono';

const digest = (key: string): Buffer => createHash('sha256').update(key).digest();

export function requireKey(apiKey: string): MiddlewareHandler {
  const expected = digest(apiKey);
  return (c, next) => {
    const key = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (!key)
      throw new KithError('unauthorized', 'The API key is missing. Send the header "Authorization: Bearer KEY".');
    if (!timingSafeEqual(digest(key), expected)) throw new KithError('unauthorized', 'The API key is not valid.');
    return next();
  };
}
