import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream';
import { SECOND } from '@kith/contracts';
import type { MiddlewareHandler } from 'hono';
import type { Env } from './context.ts';

/** A client that is still sending a refused body after this long, or after this much more of it, is disconnected. */
const MAX_DISCARD_MS = 30 * SECOND;
const MAX_DISCARD_BYTES = 64 * 1_048_576;

/** Throws away the rest of a body. Resolves when the body ends, a limit is passed or the gateway stops. */
function discardBody(incoming: IncomingMessage, stopping: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, MAX_DISCARD_MS).unref();
    finished(incoming, { signal: stopping }, () => {
      clearTimeout(timer);
      resolve();
    });
    let size = 0;
    // `bodyLimit` leaves its reader attached, and that reader would pause the request again after every chunk.
    incoming.removeAllListeners('data').on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_DISCARD_BYTES) resolve();
    });
    incoming.resume();
  });
}

/**
 * Sends a refusal at once, but ends the response only when the client has finished sending its body. Many clients read
 * nothing until then, and would see a broken pipe in place of the refusal: once a response ends, Hono's server closes
 * the connection after half a second, and Node closes it at once if the client sent `Connection: close`.
 */
export function discardRefusedBodies(stopping: AbortSignal): MiddlewareHandler<Env> {
  return async (c, next) => {
    await next();
    const { incoming } = c.env;
    if (c.res.status < 400 || incoming.complete) return;
    const refusal = new Uint8Array(await c.res.arrayBuffer());
    const body = new ReadableStream<Uint8Array>({
      async start(controller) {
        controller.enqueue(refusal);
        await discardBody(incoming, stopping);
        controller.close();
      },
    });
    c.res = new Response(body, c.res);
    // The length tells a client that is already reading that it has the whole refusal.
    c.res.headers.set('content-length', String(refusal.length));
  };
}
