// The page behind a digest's unsubscribe link. It needs no key, and shows nothing of the chat or the address.
import { isSubscribed, setSubscribed } from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import type { Hono } from 'hono';
import type { Env } from './context.ts';

const HEADERS = {
  'content-security-policy': "default-src 'none'; form-action 'self'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex',
};

const page = (title: string, body: string): string => `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>${title}</title><main><h1>${title}</h1>${body}</main></html>`;

const SUBSCRIBED = page(
  'You get digests of this chat',
  '<form method="post" action="?"><button>Unsubscribe</button></form>',
);
const UNSUBSCRIBED = page(
  'You are unsubscribed',
  '<p>You will get no more digests of this chat.</p><form method="post" action="?undo=true"><button>Subscribe again</button></form>',
);
const UNKNOWN = page(
  'This link is not valid',
  '<p>It is incomplete, or its chat was deleted and sends no more digests.</p>',
);

/** A GET changes nothing, since mail scanners open links. Any POST does, as RFC 8058's one click needs. */
export function serveUnsubscribe(app: Hono<Env>, runtime: Runtime): void {
  app.on(['GET', 'POST'], '/unsubscribe/:token', async (c) => {
    const token = c.req.param('token');
    let subscribed = await isSubscribed(runtime, token);
    if (subscribed === undefined) return c.html(UNKNOWN, 404, HEADERS);
    if (c.req.method === 'POST') {
      subscribed = c.req.query('undo') === 'true';
      await setSubscribed(runtime, token, subscribed);
    }
    return c.html(subscribed ? SUBSCRIBED : UNSUBSCRIBED, 200, HEADERS);
  });
}
