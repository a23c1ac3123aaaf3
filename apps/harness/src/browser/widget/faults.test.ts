import { gzipSync } from 'node:zlib';
import { TEST_KEY } from '@kith/fixtures/api';
import { latch } from '@kith/testkit';
import { expect, test } from 'vitest';
import { eventually, press, sees, write } from '../visit.ts';
import { heard, setHidden, shows, textsOn, withHost } from './host.ts';

const host = withHost();

const CHAT = "document.querySelector('kith-chat')";

function refuse(response, status, code, headers = {}) {
  response.writeHead(status, {
    'access-control-allow-origin': host.url,
    'access-control-expose-headers': '*',
    ...headers,
  });
  response.end(JSON.stringify({ code, detail: 'Refused.' }));
  return true;
}

/** Opens a new persona's chat, in which one message has been answered. */
async function chatting() {
  const id = await host.kith.api.persona();
  const page = await host.open(`persona="${id}"`);
  await write(page, 'hi');
  await shows(page, 'hi', 're: hi');
  const { conversationId } = (await host.kith.api.all(`/v1/events?personaId=${id}`)).find(
    ({ data }) => data.conversationId,
  ).data;
  const path = `/v1/conversations/${conversationId}`;
  return { id, page, path, tell: (text) => host.kith.api.post(`${path}/messages`, { author: 'persona', text }) };
}

test('the script needs no key, is under 30 KB gzipped, and is sent only when it has changed', async () => {
  const url = `${host.gateway}/widget.js`;
  const packed = await fetch(url);
  const plain = await fetch(url, { headers: { 'accept-encoding': 'gzip;q=0, identity' } });
  const script = await packed.text();
  expect(gzipSync(script).length).toBeLessThan(30_000);
  expect([plain.headers.get('content-encoding'), await plain.text()]).toEqual([null, script]);
  expect(Object.fromEntries(packed.headers)).toMatchObject({
    'content-type': 'text/javascript; charset=utf-8',
    'content-encoding': 'gzip',
    'cross-origin-resource-policy': 'cross-origin',
  });
  const again = await fetch(url, { headers: { 'if-none-match': packed.headers.get('etag') } });
  expect([again.status, again.headers.get('access-control-allow-origin')]).toEqual([304, '*']);
});

test('a mistake in the setup is named in the page, in an event and in the console', async () => {
  const persona = `persona="${await host.kith.api.persona()}"`;
  const otherOrigin = host.url.replace('127.0.0.1', 'localhost');
  for (const [attributes, origin, answerToken, shown, told] of [
    [persona, otherOrigin, undefined, 'This site is not allowed', `Add ${otherOrigin} to KITH_CORS_ORIGINS`],
    ['persona="nobody"', host.url, undefined, 'This chat does not exist', 'nobody'],
    ['', host.url, undefined, 'not set up correctly', 'Set either the persona attribute'],
    [persona, host.url, (response) => response.end(TEST_KEY), 'could not sign you in', 'never with a key'],
    [persona, host.url, (response) => response.writeHead(500).end(), 'could not sign you in', '/token answered 500'],
  ]) {
    host.answerToken = answerToken;
    const page = await host.open(attributes, { origin });
    await sees(page, shown);
    expect(await heard(page, 'error')).toMatchObject([{ message: expect.stringContaining(told) }]);
    expect((await page.consoleMessages()).filter((line) => line.text().includes(told))).toHaveLength(1);
    if (!told.includes('answered 500')) continue;
    host.answerToken = undefined;
    await sees(page, 'Say hello to Mina.');
  }
});

test("one user's chat and draft are never shown to the next", async () => {
  const { id, page, tell } = await chatting();
  host.ttlSeconds = 3;
  const draft = () => page.getByRole('textbox').inputValue();
  await page.getByRole('textbox').fill('private');
  await page.reload();
  await eventually(draft).toBe('private');

  // The token expires on an open stream, and the next one is another user's.
  host.user = 'bo';
  const isRefused = async (token) =>
    (await host.kith.api.raw('GET', '/v1/caller', undefined, { authorization: `Bearer ${token}` })).status === 401;
  host.ttlSeconds = 900;
  await eventually(() => isRefused(host.tokens.at(-1))).toBe(true);
  await tell('for ana');
  await sees(page, 'Say hello to Mina.');
  expect([await textsOn(page), await draft(), await page.getByRole('log').textContent()]).toEqual([[], '', '']);
  await write(page, 'I am Bo');
  await shows(page, 'I am Bo', 're: I am Bo');
  expect(await host.kith.api.all(`/v1/conversations?personaId=${id}`)).toHaveLength(2);

  host.user = null;
  await page.evaluate("dispatchEvent(new Event('focus'))");
  await sees(page, 'Sign in to chat.');
  expect([await textsOn(page), await page.evaluate('sessionStorage.length')]).toEqual([[], 0]);
  host.user = 'ana';
  await page.evaluate(`${CHAT}.refresh()`);
  await shows(page, 'hi', 're: hi', 'for ana');
});

test('nothing is missed or doubled across a late stream, an expired token and an expired cursor', async () => {
  const { api } = host.kith;
  const { page, path, tell } = await chatting();
  const isStream = ({ url }) => url.includes('/events/stream');

  host.ttlSeconds = 2;
  host.intercept = (request, response) => isStream(request) && refuse(response, 503, 'unavailable');
  await page.reload();
  await shows(page, 'hi', 're: hi');
  await sees(page, 'Reconnecting…');
  const missed = Array.from({ length: 15 }, (_, index) => `missed ${index}`);
  for (const text of missed) await tell(text);
  await api.delete(`/v1/messages/${(await api.all(`${path}/messages`))[0].id}`);
  host.intercept = undefined;
  await shows(page, 're: hi', ...missed);

  // Each of these is said on an open stream, until one has found the token expired.
  const live = [];
  for (const tokens = host.tokens.length; host.tokens.length === tokens; ) {
    live.push((await tell(`live ${live.length}`)).text);
    await shows(page, 're: hi', ...missed, ...live);
  }

  const expired = latch();
  host.intercept = (request, response) => {
    if (!isStream(request) || !request.url.includes('cursor=')) return false;
    expired.open();
    return refuse(response, 410, 'cursor_expired');
  };
  host.cutStreams();
  await tell('meanwhile');
  await expired.opened;
  await shows(page, 're: hi', ...missed, ...live, 'meanwhile');
  expect((await heard(page, 'message')).map(({ text }) => text)).toEqual([...missed, ...live, 'meanwhile']);
});

test('a refused message outlasts a reload, and is tried again under its clientId, edited or discarded', async () => {
  const { page, path } = await chatting();
  const clientIds = [];
  page.on(
    'request',
    (request) => request.url().endsWith('/v1/messages') && clientIds.push(request.postDataJSON().clientId),
  );
  host.intercept = ({ url }, response) =>
    url.endsWith('/v1/messages') && refuse(response, 429, 'rate_limited', { 'retry-after': '50' });
  await write(page, 'one');
  await sees(page, 'Not sent. That was too fast.');
  await page.reload();
  await sees(page, 'Not sent.');
  host.intercept = undefined;
  await press(page, 'Try again');
  await shows(page, 'hi', 're: hi', 'one', 're: one');
  expect(clientIds).toEqual([clientIds[0], clientIds[0]]);

  const long = 'x'.repeat(16_001);
  await write(page, long);
  await sees(page, /Not sent\..*16,?000/);
  await press(page, 'Edit');
  expect(await page.getByRole('textbox').inputValue()).toBe(long);
  await press(page, 'Send');
  await press(page, 'Discard');
  expect(await page.locator('.unsent').count()).toBe(0);

  await host.kith.api.delete(path);
  await write(page, 'anyone?');
  await shows(page, 'anyone?', 're: anyone?');
});

test('a message that found no connection goes again by itself, with the stream open and after a reload', async () => {
  const { page } = await chatting();
  await page.clock.install();
  await page.reload();
  for (const [text, recover] of [
    ['one', () => page.clock.fastForward(30_000)],
    ['two', () => page.reload()],
  ]) {
    host.intercept = ({ url }, response) => url.endsWith('/v1/messages') && refuse(response, 503, 'unavailable');
    await write(page, text);
    await sees(page, 'Not sent. The chat cannot be reached.');
    host.intercept = undefined;
    await recover();
    await sees(page, `re: ${text}`);
  }
  await shows(page, 'hi', 're: hi', 'one', 're: one', 'two', 're: two');
});

test('events do not hasten a read that failed', async () => {
  const { page, path, tell } = await chatting();
  const refusals = [];
  host.intercept = ({ url }, response) =>
    url.endsWith(path) && refusals.push(Date.now()) && refuse(response, 429, 'rate_limited', { 'retry-after': '50' });
  while (refusals.length < 2) await tell('more');
  host.intercept = undefined;
  expect(refusals[1] - refusals[0]).toBeGreaterThan(2500);
  await tell('last');
  await sees(page, 'last');
});

test('a hidden tab counts unread messages, and leaves its connection to the tab that is shown next', async () => {
  const { page, path, tell } = await chatting();
  const unread = (tab) => eventually(() => tab.evaluate(`${CHAT}.unread`));
  await page.clock.install();
  await page.reload();
  await shows(page, 'hi', 're: hi');
  await eventually(() => host.kith.api.get(path)).toMatchObject({ unreadCount: 0 });
  await setHidden(page, true);
  await tell('one');
  await sees(page, /^one$/);
  await unread(page).toBe(1);
  expect((await host.kith.api.get(path)).unreadCount).toBe(1);

  // With a stream in each, the sixth tab would have no connection left to send on.
  let tab = page;
  for (let count = 1; count < 7; count++) {
    await setHidden(tab, true);
    [tab] = await Promise.all([page.context().waitForEvent('page'), page.evaluate('void open(location.href)')]);
    await shows(tab, 'hi', 're: hi', 'one');
    await unread(page).toBe(0);
  }
  await write(tab, 'two');
  await sees(tab, 're: two');
  await setHidden(tab, true);
  await tell('three');
  await page.clock.fastForward(30_000);
  await sees(page, 'three');
  await sees(tab, 'three');
  await setHidden(page, false);
  await unread(tab).toBe(0);
});

test('the element follows new attributes and getToken, and lets go of its stream when it is removed', async () => {
  const { page } = await chatting();
  const other = await host.kith.api.persona({ displayName: 'Otto', greetings: ['Otto here.'] });
  await page.evaluate(`${CHAT}.setAttribute('persona', '${other}')`);
  await shows(page, 'Otto here.');
  await write(page, 'from ana');
  await shows(page, 'Otto here.', 'from ana', 're: from ana');

  const { token } = await host.kith.api.post('/v1/tokens', { userId: 'bo' });
  const opened = page.waitForResponse(/events\/stream/);
  await page.evaluate(`${CHAT}.getToken = async () => '${token}'`);
  await shows(page, 'Otto here.');
  const stream = (await opened).request();
  const closed = page.waitForEvent('requestfailed', (request) => request === stream);
  await page.evaluate(`window.chat = ${CHAT}; chat.remove()`);
  await closed;
  await page.evaluate('document.body.append(chat)');
  await write(page, 'from bo');
  await shows(page, 'Otto here.', 'from bo', 're: from bo');
});

test('a message that is written while the gateway is down goes out once when it is back', async () => {
  const { page } = await chatting();
  const gateway = host.kith.member('gateway');
  await gateway.child.end('SIGKILL');
  await write(page, 'still there?');
  await sees(page, 'Reconnecting…');
  await sees(page, 'Not sent. The chat cannot be reached.');
  await gateway.start();
  await shows(page, 'hi', 're: hi', 'still there?', 're: still there?');
  await page.getByText('Reconnecting…').waitFor({ state: 'hidden' });
  expect(await page.locator('.unsent').count()).toBe(0);
});
