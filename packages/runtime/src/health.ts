import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { KithError } from '@kith/contracts';
import { ping } from '@kith/store';
import type { Runtime } from './runtime.ts';
import { within } from './shutdown.ts';

/** Ready means that the database answers. Without the queue, Kith still accepts messages and loses none. */
export async function isReady({ db }: Runtime): Promise<boolean> {
  let answered = false;
  await within(
    3000,
    ping(db).then(() => {
      answered = true;
    }),
  );
  return answered;
}

/** Starts listening, and gives the server's URL. */
export function listen(server: Server, host: string, port: number, portSetting: string): Promise<string> {
  return new Promise((resolve, reject) => {
    server.once('error', ({ code }: NodeJS.ErrnoException) => {
      if (code === 'EADDRINUSE')
        reject(
          new KithError(
            'port_in_use',
            `Port ${port} on ${host} is already in use. Stop what uses it, or set ${portSetting} to another port.`,
          ),
        );
      else
        reject(
          new KithError(
            'invalid_settings',
            `Cannot listen on ${host} port ${port} (${code}). Check KITH_HOST and ${portSetting}.`,
          ),
        );
    });
    server.listen({ port, host, backlog: 4096 }, () => resolve(urlOf(host, (server.address() as AddressInfo).port)));
  });
}

/** Where a program on this machine reaches a server that listens on `host`. */
export function urlOf(host: string, port: number): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}
