import {
  found,
  iso,
  KithError,
  type Message,
  type OperatorMessage,
  type Page,
  type Parsed,
  type Result,
} from '@kith/contracts';
import * as store from '@kith/store';
import { z } from 'zod';
import type { Engine } from '../engine.ts';
import { NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import { endHandOff, transition } from '../turn/transition.ts';
import { holdConversation } from './hold.ts';
import { disclose, identify, owesDisclosure, say } from './speech.ts';

export function toMessage(row: store.MessageRow, userId: string): Message {
  const { id, clientId, author, kind, text, attachments, status, turnId, metadata } = row;
  return {
    id,
    clientId,
    author,
    kind,
    userId,
    text,
    attachments,
    at: iso(row.at),
    readAt: iso(row.readAt),
    status,
    turnId,
    metadata,
  };
}

export async function listMessages(
  { db }: Engine,
  conversationId: string,
  query: Parsed<'listMessages', 'query'>,
): Promise<Page<Message>> {
  const { userId } = found(await store.findConversation(db, conversationId), 'conversation', conversationId);
  const past = readCursor(query.cursor, z.tuple([NUMBER_CURSOR, NUMBER_CURSOR]));
  const rows = await store.listMessages(db, conversationId, query.order, past, query.limit + 1);
  return toPage(
    rows,
    query.limit,
    ({ at, seq }) => [at, seq],
    (row) => toMessage(row, userId),
  );
}

/** Sends exactly this text. A draft that does not know of it is dropped. */
export function sendOperatorMessage(
  engine: Engine,
  conversationId: string,
  { author, text, clientId }: OperatorMessage,
): Promise<Result<Message>> {
  return holdConversation(engine, conversationId, async (held) => {
    const { first, ...identity } = await identify(held, clientId, [author, text]);
    if (first) return toMessage(first, held.conversation.userId);
    endHandOff(held);
    await transition(held, { type: 'interjection' });
    if (author === 'persona' && owesDisclosure(held)) disclose(held, null);
    return toMessage(say(held, null, { author, text, ...identity }), held.conversation.userId);
  });
}

/** The platform refused a bubble, so it was never said. The rest of its own reply still goes out. */
export async function markUndelivered(engine: Engine, id: string): Promise<Result<Message>> {
  const { conversationId, author } = found(await store.findMessage(engine.db, id), 'message', id);
  if (author === 'user')
    throw new KithError('not_a_bubble', "Only a message to the user can be undelivered, and this is the user's own.");
  return holdConversation(engine, conversationId, async (held) => {
    const message = found(await store.findMessage(held.tx, id), 'message', id);
    if (message.status !== 'undelivered') {
      await store.markUndelivered(held.tx, id);
      if (message.kind === 'disclosure') held.conversation.disclosedAt = null;
      if (author !== 'system' && held.turn?.progress.sent === 0) await transition(held, { type: 'interjection' });
    }
    return toMessage({ ...message, status: 'undelivered' }, held.conversation.userId);
  });
}
