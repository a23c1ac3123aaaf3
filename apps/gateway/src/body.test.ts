import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { LIMITS } from '@kith/contracts';
import { Hono } from 'hono';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readUpload } from './body.ts';
import { corsFor } from './cors.ts';
import { problemResponse } from './problems.ts';
import { discardRefusedBodies } from './refused-body.ts';
import { serve } from './serve.fixture.ts';

const LIMIT = LIMITS.fileBytes;

async function start() {
  const stopping = new AbortController();
  const errors = [];
  const app = new Hono()
    .onError((error) => errors.push(error) && problemResponse(error))
    .use(discardRefusedBodies(stopping.signal), corsFor(['*']))
    .post('/', async (c) => c.json((await readUpload(c, LIMIT)).length));
  return { url: await serve(app), stopping, errors };
}

function open(url, ...headers) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => socket.destroy());
  socket.write(['POST / HTTP/1.1', 'host: kith', ...headers, '', ''].join('\r\n'));
  return socket;
}

const write = (socket, data) =>
  new Promise((resolve, reject) => socket.write(data, (error) => (error ? reject(error) : resolve())));

function fakeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
}

test.each([
  ['with a length', (size) => Buffer.alloc(size)],
  ['in chunks', (size) => new Blob([Buffer.alloc(size)]).stream()],
])('a body sent %s is read up to the limit, and refused one byte above it', async (_, bodyOf) => {
  const { url } = await start();
  const headers = { origin: 'https://app.example' };
  const post = (size) => fetch(url, { method: 'POST', headers, body: bodyOf(size), duplex: 'half' });
  expect(await (await post(LIMIT)).json()).toBe(LIMIT);
  const refusal = await post(LIMIT + 1);
  expect(await refusal.json()).toMatchObject({ status: 413, code: 'body_too_large' });
  expect(Object.fromEntries(refusal.headers)).toMatchObject({
    'content-type': 'application/problem+json',
    'access-control-allow-origin': headers.origin,
  });
});

test('the whole refusal of a declared length arrives before any of the body is sent', async () => {
  const { url } = await start();
  const sending = request(url, { method: 'POST', headers: { 'content-length': LIMIT + 1 } }).on('error', () => {});
  sending.flushHeaders();
  const [response] = await once(sending, 'response');
  expect(JSON.parse(await text(response)).code).toBe('body_too_large');
  sending.destroy();
});

test.each([
  ['keep-alive', `content-length: ${LIMIT + 1}`, LIMIT + 1, '', ''],
  ['close', `content-length: ${LIMIT + 1}`, LIMIT + 1, '', ''],
  ['keep-alive', 'transfer-encoding: chunked', 2 * LIMIT, `${(2 * LIMIT).toString(16)}\r\n`, '\r\n0\r\n\r\n'],
])(
  'a slow client (%s, %s) that reads only after sending gets the 413',
  async (connection, framing, size, head, tail) => {
    const { url } = await start();
    fakeTimers();
    const socket = open(url, `connection: ${connection}`, framing);
    await write(socket, head);
    for (let sent = 0; sent < size; sent += 1_048_576) {
      await write(socket, Buffer.alloc(Math.min(1_048_576, size - sent)));
      await vi.advanceTimersByTimeAsync(500);
    }
    if (tail) await write(socket, tail);
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 413 /);
  },
);

test.each([
  ['takes more than 30 s', () => vi.advanceTimersByTimeAsync(30_000)],
  ['sends more than 64 MB', (socket) => socket.write(Buffer.alloc(65 * 1_048_576))],
  ['is still sending when the gateway stops', (_, stopping) => stopping.abort()],
])('a refused client that %s is disconnected', async (_, act) => {
  const { url, stopping } = await start();
  fakeTimers();
  const socket = open(url, 'connection: close', 'content-length: 1000000000');
  const closed = new Promise((resolve) => socket.on('close', resolve));
  let answer = '';
  socket.on('data', (chunk) => {
    answer += chunk;
  });
  // Hono's server lets a timer fire before it sends a streamed response.
  await expect.poll(() => vi.advanceTimersByTime(1) && answer).toMatch(/^HTTP\/1.1 413 /);
  await act(socket, stopping);
  await closed;
});

test.each([
  ['content-length: 10', 'abc'],
  ['transfer-encoding: chunked', '3\r\nabc\r\n'],
])('a body that is cut off (%s) is a bad request', async (framing, part) => {
  const { url, errors } = await start();
  open(url, framing).end(part);
  await expect.poll(() => errors).toMatchObject([{ code: 'invalid_request', message: 'The body was cut off' }]);
});
