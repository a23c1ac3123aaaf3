import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface LocalProxy {
  url: string;
  /** Each request's method and target, with the credentials that it showed the proxy. */
  seen: { method?: string; target?: string; authorization?: string }[];
  stop(): Promise<void>;
}

/** An HTTP proxy that forwards every plain request to one loopback port, whatever its host. It refuses tunnels. */
export async function startProxy(port: number): Promise<LocalProxy> {
  const seen: LocalProxy['seen'] = [];
  const server = createServer((incoming, response) => {
    const { method, url: target = '', headers } = incoming;
    seen.push({ method, target, authorization: headers['proxy-authorization'] });
    const path = new URL(target).pathname;
    const forwarded = request({ host: '127.0.0.1', port, method, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(forwarded.on('error', () => response.writeHead(502).end()));
  });
  server.on('connect', ({ method, url: target, headers }, socket) => {
    seen.push({ method, target, authorization: headers['proxy-authorization'] });
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    async stop() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
