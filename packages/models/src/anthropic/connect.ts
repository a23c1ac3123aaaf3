import { type Connection, connect, type Endpoint } from '../http/connection.ts';
import type { Client } from './client.ts';

export function connectAnthropic<Name extends string | undefined>(endpoint: Endpoint<Name>): Connection<Client, Name> {
  return connect(endpoint, async () => (await import('./client.ts')).createClient(endpoint));
}
