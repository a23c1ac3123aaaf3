// A website on an origin of its own, with the strictest policy that the docs allow, and a Kith behind a path prefix.
import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  request,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { Installation } from '@kith/fixtures/installation';
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { eventually, withBrowser } from '../visit.ts';

const PREFIX = '/kith';

const RECORDER = `window.heard = [];
for (const type of ['unread', 'message', 'error'])
  addEventListener('kith-' + type, ({ detail }) => heard.push({ type, ...detail }));`;

export interface Host {
  kith: Installation;
  url: string;
  gateway: string;
  /** Who is signed in. The token endpoint also needs the page's cookie. */
  user: string | null;
  ttlSeconds: number;
  /** Answers in place of the token endpoint. */
  answerToken: ((response: ServerResponse) => void) | undefined;
  /** Answers a request in place of Kith, if it gives true. */
  intercept: ((request: IncomingMessage, response: ServerResponse) => boolean) | undefined;
  tokens: string[];
  cutStreams(): void;
  /** Opens a page whose `<kith-chat>` has these attributes. */
  open(attributes: string, options?: BrowserContextOptions & { origin?: string }): Promise<Page>;
}

async function listen(listener: RequestListener, servers: Server[]): Promise<string> {
  const server = createServer(listener);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function serveSite(
  host: Host,
  { url = '', headers }: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  const { pathname, searchParams } = new URL(url, host.url);
  if (pathname === '/heard.js') return response.writeHead(200, { 'content-type': 'text/javascript' }).end(RECORDER);
  if (pathname === '/token') {
    if (host.answerToken) return host.answerToken(response);
    if (!host.user || !headers.cookie?.includes('session=1')) return response.writeHead(401).end();
    const body = { userId: host.user, ttlSeconds: host.ttlSeconds };
    const made = await host.kith.api.post<{ token: string }>('/v1/tokens', body).catch(() => undefined);
    if (made) host.tokens.push(made.token);
    return response.writeHead(made ? 200 : 502).end(JSON.stringify(made));
  }
  const { origin } = new URL(host.gateway);
  const script = `<script src="${host.gateway}/widget.js"></script>`;
  response.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'set-cookie': 'session=1; HttpOnly',
    'content-security-policy': `default-src 'none'; script-src 'self' ${origin}; connect-src 'self' ${origin}; img-src blob:; media-src blob:; require-trusted-types-for 'script'; trusted-types 'none'`,
  });
  // Every page loads the script twice, which must do no harm.
  return response.end(`<!doctype html><html lang="en"><title>Site</title><meta name="viewport" content="width=device-width">
    <script src="/heard.js"></script>${script}<main><h1>Site</h1>
    <kith-chat token-url="/token" ${searchParams.get('attributes')}></kith-chat></main>${script}`);
}

/** Gives the file's tests one Kith with a scripted model, and a site on which `ana` is signed in. */
export function withHost(): Host {
  const [servers, origins, streams] = [[] as Server[], [] as string[], new Set<ServerResponse>()];
  const visit = withBrowser(origins);
  const host = {
    cutStreams() {
      for (const stream of streams) stream.destroy();
    },
    open: (attributes, { origin = host.url, ...options } = {}) =>
      visit(`${origin}/?${new URLSearchParams({ attributes })}`, options),
  } as Host;

  const forward: RequestListener = (incoming, response) => {
    const { url = '', method, headers } = incoming;
    if (!url.startsWith(`${PREFIX}/`)) return void response.writeHead(404).end();
    if (method !== 'OPTIONS' && host.intercept?.(incoming, response)) return;
    const forwarded = request(host.kith.api.url + url.slice(PREFIX.length), { method, headers }, (answer) =>
      answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    if (method === 'GET' && url.includes('/events/stream')) streams.add(response);
    response.on('close', () => [streams.delete(response), forwarded.destroy()]);
    incoming.pipe(forwarded.on('error', () => response.destroy()));
  };

  beforeAll(async () => {
    host.url = await listen((incoming, response) => serveSite(host, incoming, response), servers);
    origins.push(await listen(forward, servers));
    host.gateway = origins[0] + PREFIX;
    host.kith = await Installation.launch({
      env: { KITH_CORS_ORIGINS: host.url },
      config: () => ({ models: { speech: 'custom/voice' } }),
    });
  });
  beforeEach(() => {
    Object.assign(host, { user: 'ana', ttlSeconds: 900, answerToken: undefined, intercept: undefined, tokens: [] });
    host.kith.model.reset();
  });
  afterAll(async () => {
    for (const server of servers) server.close().closeAllConnections();
    await host.kith?.remove();
  });
  return host;
}

/** Hides or shows a tab. Playwright keeps every page visible, so this only tells the page so. */
export const setHidden = (page: Page, isHidden: boolean): Promise<void> =>
  page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${isHidden}, configurable: true });
    void document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))`);

export const textsOn = (page: Page): Promise<string[]> => page.locator('.message:not(.unsent) .text').allTextContents();

/** Waits until the stored messages on the page are exactly these. */
export const shows = (page: Page, ...texts: string[]): Promise<void> => eventually(() => textsOn(page)).toEqual(texts);

export const messageWith = (page: Page, text: string): Locator =>
  page.locator('.message').filter({ has: page.locator('.text').getByText(text, { exact: true }) });

/** Gives the details of the element's events of one type. */
export const heard = (page: Page, type: string): Promise<object[]> =>
  page.evaluate<object[]>(`heard.filter(({ type }) => type === '${type}')`);
