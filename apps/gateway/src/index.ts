import { once, setMaxListeners } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { type Config, SECOND } from '@kith/contracts';
import { listen, type Running, type Runtime, within } from '@kith/runtime';
import { createApp } from './app.ts';
import type { CharacterFiles } from './character-files.ts';
import { Feed } from './feed.ts';

export { characterFilesOnThreads } from './character-files.ts';

export interface Port {
  url: string;
  /** Starts answering requests, including those that arrived since the port was opened. */
  serve(runtime: Runtime, apiKey: string, files: CharacterFiles): Running;
}

/** Opens the port. Call it before anything is stored, so that a start on a taken port leaves nothing behind. */
export async function openPort({ host, port, shutdownSeconds }: Config): Promise<Port> {
  const early: Parameters<RequestListener>[] = [];
  let answer: RequestListener = (...request) => early.push(request);
  // The keep-alive timeout is longer than that of the usual load balancers, so that they close a connection first.
  const server = createServer({ keepAliveTimeout: 65 * SECOND }, (incoming, outgoing) => answer(incoming, outgoing));
  const url = await listen(server, host, port, 'KITH_PORT');

  function serve(runtime: Runtime, apiKey: string, files: CharacterFiles): Running {
    const stopping = new AbortController();
    setMaxListeners(0, stopping.signal);
    const feed = new Feed(runtime);
    answer = getRequestListener(createApp(runtime, apiKey, feed, stopping.signal, files).fetch);
    for (const request of early.splice(0)) answer(...request);
    return {
      async stop() {
        stopping.abort();
        const serving = answer;
        answer = (incoming, outgoing) => serving(incoming, outgoing.setHeader('connection', 'close'));
        const idle = setInterval(() => server.closeIdleConnections(), 50);
        await within(shutdownSeconds * SECOND, Promise.all([once(server.close(), 'close'), feed.stop()]));
        clearInterval(idle);
        server.closeAllConnections();
      },
    };
  }
  return { url, serve };
}
