import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Parsed } from '@kith/contracts';
import { positionOf } from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import { type EventFilter, sequenceEvents } from '@kith/store';
import type { RequestContext } from './context.ts';
import type { Feed } from './feed.ts';

const HEARTBEAT_MS = 15_000;

async function follow(
  feed: Feed,
  outgoing: ServerResponse,
  from: number,
  filter: EventFilter,
  signal: AbortSignal,
): Promise<void> {
  let wroteAt = performance.now();
  for (let position = from; !signal.aborted; ) {
    const { events, through } = await feed.next(position, filter, HEARTBEAT_MS, signal);
    position = through;
    if (signal.aborted || (events.length === 0 && performance.now() - wroteAt < HEARTBEAT_MS - 100)) continue;
    const frames = events.map(
      ({ position: id, event }) => `id: ${id}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    );
    wroteAt = performance.now();
    if (!outgoing.write(frames.join('') || ': alive\n\n')) await once(outgoing, 'drain', { signal });
  }
}

/** Server-sent events. A stream ends when the gateway stops or loses its database, and the reader resumes. */
export async function streamEvents(
  c: RequestContext,
  runtime: Runtime,
  feed: Feed,
  query: Parsed<'streamEvents', 'query'>,
  stopping: AbortSignal,
): Promise<Response> {
  const { cursor: asked, ...filter } = query;
  const cursor = c.req.header('last-event-id') || asked;
  const bounds = await sequenceEvents(runtime.db);
  const from = cursor === undefined ? bounds.head : await positionOf(runtime, cursor, bounds);

  const { outgoing } = c.env;
  const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' };
  if (c.req.method === 'HEAD' || outgoing.destroyed || stopping.aborted) return new Response(null, { headers });
  const ended = new AbortController();
  const end = (): void => ended.abort();
  outgoing.on('close', end);
  stopping.addEventListener('abort', end);
  outgoing.writeHead(200, { ...headers, connection: 'close', 'kith-cursor': from });
  // With this id, a reader that is cut off before its first event still misses nothing.
  outgoing.write(`: connected\nretry: 1000\nid: ${from}\n\n`);
  follow(feed, outgoing, from, filter, ended.signal)
    .catch(() => {})
    .finally(() => {
      stopping.removeEventListener('abort', end);
      if (outgoing.writableNeedDrain) outgoing.destroy();
      else outgoing.end();
    });
  return RESPONSE_ALREADY_SENT;
}
