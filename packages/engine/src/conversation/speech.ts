import { createHash } from 'node:crypto';
import { disclosureText } from '@kith/brain';
import { KithError } from '@kith/contracts';
import { disclosureDue } from '@kith/core';
import { messageTerms } from '@kith/memory';
import * as store from '@kith/store';
import { newId } from '../ids.ts';
import { type Cause, emit, type Held } from './hold.ts';

type Words = Pick<store.MessageRow, 'author' | 'text'> & Partial<store.IndexedMessage>;

/** Reading a message costs a search about as much as this many terms. */
const ROW_TERMS = 20;

/** A message in its place at the end of the conversation. Its time never goes back, even if a machine's clock does. */
export function nextMessage({ conversation, persona, now }: Held, words: Words): store.IndexedMessage {
  const at = Math.max(now, conversation.lastMessageAt ?? 0);
  const terms = words.terms ?? (words.author === 'system' ? [] : messageTerms(words, words.at ?? at, persona));
  conversation.searchSize += terms.length + ROW_TERMS;
  conversation.seq += 1;
  conversation.lastActivityAt = at;
  conversation.lastMessageAt = at;
  return {
    id: newId('msg', now),
    conversationId: conversation.id,
    seq: conversation.seq,
    at,
    kind: null,
    attachments: [],
    context: null,
    metadata: {},
    status: 'sent',
    readAt: null,
    turnId: null,
    clientId: null,
    digest: null,
    receipt: null,
    ...words,
    terms,
  };
}

/** Writes a message to the user, with its event. */
export function say(held: Held, cause: Cause, words: Words): store.MessageRow {
  const message = nextMessage(held, { ...words, turnId: cause?.id ?? null });
  const { id, author, text, kind } = message;
  held.tx.defer(store.insertMessage(held.tx, message));
  emit(held, cause, 'message.sent', {
    messageId: id,
    author,
    text,
    aiGenerated: author === 'persona' && cause !== null,
    ...(kind ? { kind } : {}),
  });
  return message;
}

/** Ask before the next message is added, since that ends the silence. */
export function owesDisclosure({ persona, conversation, now }: Held): boolean {
  return persona.disclosure === 'message' && disclosureDue(conversation.disclosedAt, conversation.lastMessageAt, now);
}

export function disclose(held: Held, cause: Cause): void {
  const { engine, persona, conversation, user, now } = held;
  conversation.disclosedAt = now;
  say(held, cause, {
    author: 'system',
    kind: 'disclosure',
    text: disclosureText(engine.config.safety, persona.displayName, user.locale ?? persona.locale),
  });
}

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

interface Identity {
  clientId: string | null;
  digest: string | null;
  /** The message that already has this client id. */
  first: store.MessageRow | undefined;
}

/** Tells a repeat from a new message, and refuses a client id that is reused for other content. */
export async function identify(held: Held, clientId: string | undefined, content: unknown[]): Promise<Identity> {
  if (clientId === undefined) return { clientId: null, digest: null, first: undefined };
  const digest = digestOf(content);
  const first = await store.findByClientId(held.tx, held.conversation.id, clientId);
  if (first && first.digest !== digest) throw reusedClientId(clientId);
  return { clientId, digest, first };
}
