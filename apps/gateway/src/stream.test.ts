import { getEventListeners, once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { Hono } from 'hono';
import { expect, onTestFinished, test, vi } from 'vitest';
import { corsFor } from './cors.ts';
import { serve } from './serve.fixture.ts';
import { streamFrom } from './stream.ts';

const ORIGIN = 'https://app.example';

/** Opens a stream from position 7 over a feed whose `next` is given. */
async function open(next, headers = {}) {
  const stopping = new AbortController();
  const runtime = { clock: { now: () => 0 } };
  const streaming = { runtime, feed: { next }, stopping: stopping.signal, caller: { role: 'admin' } };
  let outgoing;
  const app = new Hono().use(corsFor([ORIGIN])).get('/', (c) => {
    outgoing = c.env.outgoing;
    return streamFrom(c, streaming, 7, {});
  });
  const [response] = await once(get(await serve(app), { headers }), 'response');
  const ended = () => expect.poll(() => getEventListeners(stopping.signal, 'abort')).toEqual([]);
  return { response: response.on('error', () => {}), outgoing, stopping, ended };
}

const oneEvent = (position, data) => ({ events: [{ position, event: { type: 'test', data } }], through: position });
const noEvents = (after, _filter, _waitMs, signal) =>
  once(signal, 'abort').then(() => ({ events: [], through: after }));

test.each([{}, { origin: ORIGIN }])(
  'a heartbeat has no data, and a failure only ends the stream (%j)',
  async (headers) => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    const { response } = await open(async (after) => {
      if (after === 7) return oneEvent(8, 'a');
      if (after === 9) throw new Error('The database is gone');
      vi.advanceTimersByTime(15_000);
      return { events: [], through: 9 };
    }, headers);
    expect(response.headers).toMatchObject({
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
      'kith-cursor': '7',
      connection: 'close',
    });
    expect(response.headers['access-control-allow-origin']).toBe(headers.origin);
    expect((await text(response)).split('\n\n')).toEqual([
      ': connected\nretry: 1000\nid: 7',
      'id: 8\nevent: test\ndata: {"type":"test","data":"a"}',
      ': alive 9\nid: 9',
      '',
    ]);
  },
);

test.each([{}, { origin: ORIGIN }])('a reader that leaves ends the wait for events (%j)', async (headers) => {
  const { response, ended } = await open(noEvents, headers);
  await once(response, 'data');
  response.destroy();
  await ended();
});

test('a gateway that stops ends a stream cleanly', async () => {
  const { response, stopping } = await open(noEvents);
  stopping.abort();
  expect(await text(response)).toBe(': connected\nretry: 1000\nid: 7\n\n');
});

test('a reader that stops reading stops the fetching, and does not delay a gateway that stops', async () => {
  const next = vi.fn(async (after) => oneEvent(after + 1, 'x'.repeat(16_000_000)));
  const { outgoing, stopping, ended } = await open(next);
  await expect.poll(() => outgoing.writableNeedDrain).toBe(true);
  stopping.abort();
  await ended();
  expect(outgoing.destroyed).toBe(true);
  expect(next.mock.calls.length).toBeLessThan(6);
});
