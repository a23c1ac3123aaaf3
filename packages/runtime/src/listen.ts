import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { KithError } from '@kith/contracts';
import { urlOf } from './address.ts';

/** Starts listening, and returns the server's URL. */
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
