import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setImmediate } from 'node:timers/promises';
import { LocalServer, latch, Raw } from '@kith/testkit';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { addressFilter, createOutbound, LOOPBACK } from './outbound.ts';

let paths;
const server = new LocalServer(({ path, headers }, response) => {
  paths.push(path);
  if (path === '/moved') return new Raw(307, '', { location: '/target' });
  if (path !== '/endless' && path !== '/stalled') return new Raw(200, headers.authorization ?? 'ok');
  response.writeHead(200);
  const more = (error) => error || response.write('x'.repeat(65_536), more);
  if (path === '/endless') more();
  else response.write('x');
  return undefined;
});
beforeAll(() => server.start());
beforeEach(() => {
  paths = [];
});
afterAll(() => server.stop());

function post(allow, url, timeoutMs = 300_000) {
  const outbound = createOutbound(allow, async () => [{ address: '127.0.0.1', family: 4 }]);
  onTestFinished(() => outbound.close());
  return outbound.post({ url, headers: {}, body: '{}', timeoutMs });
}

test('a name that resolves to a private address is refused at connect time, unless its range is allowed', async () => {
  const url = `http://receiver.test:${server.port}/`;
  expect(await post([], url)).toEqual({
    status: null,
    error: expect.stringContaining('127.0.0.1 is a private address'),
  });
  expect(paths).toEqual([]);
  expect(await post(['127.0.0.1'], url)).toMatchObject({ status: 200 });
});

test.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])('the literal %s is refused', async (host) => {
  expect((await post([], `http://${host}:${server.port}/`)).error).toContain('KITH_WEBHOOK_ALLOW');
  expect(paths).toEqual([]);
});

test('only public addresses pass the filter', () => {
  const closed = [
    '0.0.0.0',
    '10.0.0.1',
    '100.64.0.1',
    '169.254.1.1',
    '172.16.0.1',
    '192.168.0.1',
    '224.0.0.1',
    '::',
    '::1',
    '::7f00:1',
    'fe80::1',
    'fd00::1',
    '::ffff:10.0.0.1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ];
  expect(closed.filter(addressFilter([]))).toEqual([]);
  expect(['93.184.216.34', '2606:2800:220:1::1'].every(addressFilter([]))).toBe(true);
  expect(closed.filter(addressFilter(['10.0.0.0/8']))).toEqual(['10.0.0.1', '::ffff:10.0.0.1']);
});

test('a redirect is not followed', async () => {
  expect(await post(LOOPBACK, `${server.origin}/moved`)).toMatchObject({ status: 307 });
  expect(paths).toEqual(['/moved']);
});

test('a response that never ends is cut by size, and one that stalls by time', async () => {
  expect((await post(LOOPBACK, `${server.origin}/endless`)).body).toHaveLength(16_384);

  const begun = latch();
  subscribe('undici:request:bodyChunkReceived', begun.open);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    unsubscribe('undici:request:bodyChunkReceived', begun.open);
  });
  const stalled = post(LOOPBACK, `${server.origin}/stalled`, 1000);
  await begun.opened.then(setImmediate);
  vi.advanceTimersByTime(1000);
  expect(await stalled).toMatchObject({ status: 200, body: 'x' });
});

test("a URL's user and password become basic authentication", async () => {
  expect((await post(LOOPBACK, `http://me:p%40ss@127.0.0.1:${server.port}/`)).body).toBe(`Basic ${btoa('me:p@ss')}`);
});
