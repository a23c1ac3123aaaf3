import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { KithError } from '@kith/contracts';
import type { Hono } from 'hono';
import { accepts } from 'hono/accepts';
import { etag } from 'hono/etag';
import type { Env } from './context.ts';

/** The build puts the widget beside the bundle that holds this code. */
const FILE = new URL('widget/widget.js', import.meta.url);

const HEADERS = {
  // The script's name never changes, so a browser asks whether its copy is current.
  'cache-control': 'no-cache',
  vary: 'Accept-Encoding',
  'access-control-allow-origin': '*',
  'cross-origin-resource-policy': 'cross-origin',
};

interface Script {
  plain: Uint8Array<ArrayBuffer>;
  packed: Uint8Array<ArrayBuffer>;
  tag: string;
}

async function readScript(): Promise<Script> {
  const plain = await readFile(FILE).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new KithError('not_found', 'The widget is not built. Run "npm run build".') : error;
  });
  const tag = `W/"${createHash('sha256').update(plain).digest('base64url')}"`;
  return { plain, packed: await promisify(gzip)(plain, { level: 9 }), tag };
}

/** Serves the chat widget's script to any origin. It contains no data, and so needs no key. */
export function serveWidget(app: Hono<Env>): void {
  let script: Script | undefined;
  app.get('/widget.js', etag({ retainedHeaders: ['etag', ...Object.keys(HEADERS)] }), async (c) => {
    script ??= await readScript();
    const encoding = accepts(c, { header: 'Accept-Encoding', supports: ['gzip'], default: 'identity' });
    return c.body(encoding === 'gzip' ? script.packed : script.plain, 200, {
      ...HEADERS,
      ...(encoding === 'gzip' && { 'content-encoding': 'gzip' }),
      'content-type': 'text/javascript; charset=utf-8',
      'x-content-type-options': 'nosniff',
      etag: script.tag,
    });
  });
}
