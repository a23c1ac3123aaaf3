import type { Caller, Parsed } from '@kith/contracts';
import { positionOf } from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import { type EventFilter, sequenceEvents } from '@kith/store';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import { eventForUser } from './access/redaction.ts';
import type { RequestContext } from './context.ts';
import type { Feed } from './feed.ts';

const HEARTBEAT_MS = 15_000;
/** How long a stream may still get events after its key was revoked or its token expired. */
const RECHECK_MS = 2000;

const HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' };

interface Streaming {
  runtime: Runtime;
  feed: Feed;
  stopping: AbortSignal;
  caller: Caller;
  /** Checks the caller's key or token again, and throws if it is no longer valid. */
  identify(): Promise<unknown>;
}

/**
 * Writes events until `signal` aborts. Each write waits for the reader, so a reader that stops also stops the fetching.
 * Frames are built here because `writeSSE` always adds a `data` line, which would make a heartbeat a client's event.
 */
async function writeEvents(
  { feed, caller, identify, runtime: { clock } }: Streaming,
  stream: SSEStreamingApi,
  from: number,
  filter: EventFilter,
  signal: AbortSignal,
): Promise<void> {
  // The first id lets a reader that is cut off before its first event resume without missing any.
  await stream.write(`: connected\nretry: 1000\nid: ${from}\n\n`);
  let wroteAt = performance.now();
  let checkedAt = clock.now();
  for (let position = from; !signal.aborted; ) {
    const { events, through } = await feed.next(position, filter, HEARTBEAT_MS, signal);
    position = through;
    const frames = events.flatMap(({ position: id, event }) =>
      (caller.role === 'user' ? eventForUser(event, caller.visibility.userId) : [event]).map(
        (shown) => `id: ${id}\nevent: ${shown.type}\ndata: ${JSON.stringify(shown)}\n\n`,
      ),
    );
    if (signal.aborted || (frames.length === 0 && performance.now() - wroteAt < HEARTBEAT_MS - 100)) continue;
    if (clock.now() - checkedAt >= RECHECK_MS) checkedAt = await identify().then(() => clock.now());
    wroteAt = performance.now();
    // A heartbeat moves the reader's cursor on, which would otherwise expire on a stream that stays quiet.
    await stream.write(frames.join('') || `: alive ${position}\nid: ${position}\n\n`);
  }
}

/** Answers with the events after position `from`, as server-sent events. */
export function streamFrom(c: RequestContext, streaming: Streaming, from: number, filter: EventFilter): Response {
  const { stopping } = streaming;
  const { outgoing } = c.env;
  if (c.req.method === 'HEAD' || outgoing.destroyed || stopping.aborted)
    return new Response(null, { headers: HEADERS });

  const { body } = streamSSE(c, async (stream) => {
    const ended = new AbortController();
    const end = (): void => {
      ended.abort();
      // A reader that has stopped reading would keep its connection, and a write that waits for it, open for ever.
      if (outgoing.writableNeedDrain) outgoing.destroy();
    };
    stream.onAbort(end);
    stopping.addEventListener('abort', end);
    // Any failure only ends the stream. The reader learns the cause from the status of its next request.
    await writeEvents(streaming, stream, from, filter, ended.signal).catch(end);
    stopping.removeEventListener('abort', end);
  });
  // These replace the headers of `streamSSE`, which let caches store the stream and send chunks to HTTP/1.0 proxies.
  const headers = { ...HEADERS, connection: 'close', 'kith-cursor': String(from), 'transfer-encoding': undefined };
  for (const [name, value] of Object.entries(headers)) c.header(name, value);
  return c.newResponse(body);
}

/** Streams events from the caller's cursor, or from now, until the gateway stops or loses its database. */
export async function streamEvents(
  c: RequestContext,
  streaming: Streaming,
  query: Parsed<'streamEvents', 'query'> & EventFilter,
): Promise<Response> {
  const { runtime } = streaming;
  const cursor = c.req.header('last-event-id') || query.cursor;
  const bounds = await sequenceEvents(runtime.db);
  const from = cursor === undefined ? bounds.head : await positionOf(runtime, cursor, bounds);
  return streamFrom(c, streaming, from, query);
}
