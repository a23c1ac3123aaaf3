import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Arrival {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** The body as it came, for one that is not text. */
  bytes: Buffer;
}

/** An answer given exactly, for the cases that are not a plain success. */
export class Raw {
  constructor(
    readonly status: number,
    readonly body: unknown = '',
    readonly headers: Record<string, string> = {},
  ) {}
}

export const NEVER: Promise<never> = new Promise(() => {});

/** A server on a free loopback port, which can go down and come back on the same one. */
export class LocalServer {
  port = 0;
  readonly #server: Server;

  /** If `handle` gives nothing, it has answered by itself. */
  constructor(handle: (arrival: Arrival, response: ServerResponse) => Promise<Raw | undefined> | Raw | undefined) {
    this.#server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
      const bytes = await buffer(request).catch(() => undefined);
      if (bytes === undefined) return;
      const body = new TextDecoder().decode(bytes);
      const raw = await handle(
        { method: request.method ?? '', path: request.url ?? '', headers: request.headers, body, bytes },
        response,
      );
      if (!raw) return;
      const isText = typeof raw.body === 'string' || raw.body instanceof Uint8Array;
      response.writeHead(raw.status, { 'content-type': isText ? 'text/plain' : 'application/json', ...raw.headers });
      response.end(isText ? raw.body : JSON.stringify(raw.body));
    });
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<this> {
    await once(this.#server.listen({ port: this.port, host: '127.0.0.1', backlog: 4096 }), 'listening');
    this.port = (this.#server.address() as AddressInfo).port;
    return this;
  }

  async stop(): Promise<void> {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), 'close');
    this.#server.closeAllConnections();
    await closed;
  }
}

/** A port stays free until its program has started, or while it restarts, so none is given twice. */
const givenPorts = new Set<number>();

/**
 * Gives a port below the range that the system hands out by itself, so that no outgoing connection takes it during a
 * restart. It lies above 10080, the highest port that `fetch` refuses.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const probe = new LocalServer(() => new Raw(404));
    probe.port = 10_100 + Math.floor(Math.random() * 22_000);
    if (givenPorts.has(probe.port)) continue;
    givenPorts.add(probe.port);
    if (!(await probe.start().catch(() => null))) continue;
    await probe.stop();
    return probe.port;
  }
}
