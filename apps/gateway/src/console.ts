import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Hono } from 'hono';
import type { Env, RequestContext } from './context.ts';

/** The build puts the console beside the bundle that holds this code. */
const FOLDER = new URL('console/', import.meta.url);

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  'media-src blob:',
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

async function fileResponse(path: string, caching: string): Promise<Response | undefined> {
  const text = await readFile(new URL(path, FOLDER), 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (text === undefined) return undefined;
  return new Response(text, {
    headers: {
      'content-type': `${TYPES[extname(path)]}; charset=utf-8`,
      'cache-control': caching,
      'content-security-policy': POLICY,
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    },
  });
}

async function asset(c: RequestContext): Promise<Response> {
  const name = c.req.param('name') ?? '';
  if (!/^[\w-]{1,100}\.(js|css|svg)$/.test(name)) return c.notFound();
  // An asset's name holds a hash of its content.
  return (await fileResponse(`assets/${name}`, 'max-age=31536000, immutable')) ?? c.notFound();
}

/**
 * Serves the console's files, which contain no data and so need no key. When Kith runs from source there are no such
 * files, and `/` redirects to the API reference.
 */
export function serveConsole(app: Hono<Env>): void {
  app.get('/', async (c) => (await fileResponse('index.html', 'no-cache')) ?? c.redirect('docs'));
  app.get('/assets/:name', asset);
}
