import {
  type Conversation,
  type ConversationChange,
  found,
  type Instant,
  iso,
  type NewConversation,
  type Page,
  type Parsed,
  type Result,
} from '@kith/contracts';
import { presenceAt, toAvailability } from '@kith/core';
import { deleteSpaces } from '@kith/memory';
import * as store from '@kith/store';
import { z } from 'zod';
import type { Engine } from '../engine.ts';
import { watchForOpeners } from '../openers/own.ts';
import { ID_CURSOR, NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import { endHandOff, transition } from '../turn/transition.ts';
import { type Held, holdConversation, holdConversationOf } from './hold.ts';
import { toMessage } from './messages.ts';

export function toConversation(row: store.ListedConversation, now: Instant): Conversation {
  const { id, personaId, userId, userName, paused, openers, pace, context, metadata } = row;
  return {
    id,
    kind: 'direct',
    personaId,
    userId,
    userName,
    paused,
    openers,
    pace,
    context,
    metadata,
    createdAt: iso(row.createdAt),
    lastActivityAt: iso(row.lastActivityAt),
    lastMessage: row.lastMessage && toMessage(row.lastMessage, userId),
    availability: toAvailability(presenceAt(row.life, now)),
  };
}

export async function getConversation({ db, clock }: Engine, id: string): Promise<Conversation> {
  const [row] = await store.listConversations(db, { conversationId: id }, clock.now(), 1);
  return toConversation(found(row, 'conversation', id), clock.now());
}

export async function listConversations(
  { db, clock }: Engine,
  query: Parsed<'listConversations', 'query'>,
): Promise<Page<Conversation>> {
  const now = clock.now();
  const before = readCursor(query.cursor, z.tuple([NUMBER_CURSOR, ID_CURSOR]));
  const rows = await store.listConversations(db, { ...query, before }, now, query.limit + 1);
  return toPage(
    rows,
    query.limit,
    (row) => [row.lastActivityAt, row.id],
    (row) => toConversation(row, now),
  );
}

async function applySettings(held: Held, change: ConversationChange): Promise<string> {
  Object.assign(held.conversation, change);
  if (change.paused !== undefined) endHandOff(held);
  if (change.paused !== undefined || change.pace !== undefined) await transition(held, { type: 'wake' });
  if (change.openers !== undefined) watchForOpeners(held);
  return held.conversation.id;
}

export async function openConversation(
  engine: Engine,
  { personaId, userId, ...change }: NewConversation,
): Promise<Result<Conversation>> {
  const { value: id, due } = await holdConversationOf(engine, personaId, userId, (held) => applySettings(held, change));
  return { value: await getConversation(engine, id), due };
}

export async function changeConversation(
  engine: Engine,
  id: string,
  change: ConversationChange,
): Promise<Result<Conversation>> {
  const { due } = await holdConversation(engine, id, (held) => applySettings(held, change));
  return { value: await getConversation(engine, id), due };
}

/** Gives how many there were. */
export async function eraseConversations(tx: store.Transaction, ids: string[]): Promise<number> {
  const count = await store.deleteConversations(tx, ids);
  await deleteSpaces(tx, ids);
  return count;
}

export async function deleteConversation({ db }: Engine, id: string): Promise<void> {
  const count = await db.transaction((tx) => eraseConversations(tx, [id]));
  found(count || null, 'conversation', id);
}
