// A caller's `clientId` makes a request safe to repeat.
import { createHash } from 'node:crypto';
import { KithError } from '@kith/contracts';
import * as store from '@kith/store';
import type { LockedConversation } from './lock.ts';

function sortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export const digestOf = (content: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(content, sortedKeys)).digest('base64url').slice(0, 22);

export function reusedClientId(clientId: string | undefined): KithError {
  return new KithError(
    'client_id_conflict',
    `The clientId ${JSON.stringify(clientId)} was already used in this conversation for other content.`,
  );
}

export interface Identity {
  clientId: string | null;
  digest: string | null;
  /** The message that already has this client id. */
  first: store.MessageRow | undefined;
}

/**
 * Tells a repeat from a new message, and refuses a client id that is reused for other content. In a room,
 * only the ids of the same `writer` count.
 */
export async function identify(
  locked: LockedConversation,
  clientId: string | undefined,
  content: unknown[],
  writer: Omit<store.WritersClientId, 'clientId'> = {},
): Promise<Identity> {
  if (clientId === undefined) return { clientId: null, digest: null, first: undefined };
  const digest = digestOf(content);
  const first = await store.findByClientId(locked.tx, locked.conversation.id, { ...writer, clientId });
  if (first && first.digest !== digest) throw reusedClientId(clientId);
  return { clientId, digest, first };
}
