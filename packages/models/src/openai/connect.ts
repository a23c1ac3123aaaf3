import type { OpenAI } from 'openai';
import { type Connection, connect, type Endpoint } from '../http/connection.ts';

export function connectOpenAi<Name extends string | undefined>(endpoint: Endpoint<Name>): Connection<OpenAI, Name> {
  return connect(endpoint, async () => (await import('./client.ts')).createClient(endpoint));
}
