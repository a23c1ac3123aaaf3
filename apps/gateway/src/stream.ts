import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Caller, Parsed } from '@kith/contracts';
import { positionOf } from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import { type EventFilter, sequenceEvents } from '@kith/store';
import { eventForUser } from './access/redaction.ts';
import type { RequestContext } from './context.ts';
import type { Feed } from './feed.ts';

const HEARTBEAT_MS = 15_000;
/** A key that was revoked, or a token that has expired, gets no event later than this. */
const RECHECK_MS = 2000;

interface Streaming {
  runtime: Runtime;
  feed: Feed;
  stopping: AbortSignal;
  caller: Caller;
  /** Throws once the caller may no longer call. */
  identify(): Promise<unknown>;
}

async function follow(
  { feed, caller, identify, runtime: { clock } }: Streaming,
  outgoing: ServerResponse,
  from: number,
  filter: EventFilter,
  signal: AbortSignal,
): Promise<void> {
  let wroteAt = performance.now();
  let checkedAt = clock.now();
  for (let position = from; !signal.aborted; ) {
    const { events, through } = await feed.next(position, filter, HEARTBEAT_MS, signal);
    position = through;
    const frames = events.flatMap(({ position: id, event }) =>
      (caller.role === 'user' ? eventForUser(event) : [event]).map(
        (shown) => `id: ${id}\nevent: ${shown.type}\ndata: ${JSON.stringify(shown)}\n\n`,
      ),
    );
    if (signal.aborted || (frames.length === 0 && performance.now() - wroteAt < HEARTBEAT_MS - 100)) continue;
    if (clock.now() - checkedAt >= RECHECK_MS) checkedAt = await identify().then(() => clock.now());
    wroteAt = performance.now();
    // A heartbeat moves the reader's cursor on, which would else expire on a stream that stays quiet.
    if (!outgoing.write(frames.join('') || `: alive ${position}\nid: ${position}\n\n`))
      await once(outgoing, 'drain', { signal });
  }
}

/** Server-sent events. A stream ends when the gateway stops or loses its database, and the reader resumes. */
export async function streamEvents(
  c: RequestContext,
  streaming: Streaming,
  query: Parsed<'streamEvents', 'query'> & EventFilter,
): Promise<Response> {
  const { runtime, stopping } = streaming;
  const cursor = c.req.header('last-event-id') || query.cursor;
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
  follow(streaming, outgoing, from, query, ended.signal)
    .catch(() => {})
    .finally(() => {
      stopping.removeEventListener('abort', end);
      if (outgoing.writableNeedDrain) outgoing.destroy();
      else outgoing.end();
    });
  return RESPONSE_ALREADY_SENT;
}
