import { setImmediate } from 'node:timers/promises';
import {
  type Conversation,
  type ConversationChange,
  found,
  type Instant,
  invalidRequest,
  iso,
  type NewConversation,
  type Page,
  type Parsed,
  type Result,
} from '@kith/contracts';
import { presenceAt, type StateChange, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { z } from 'zod';
import { planChange, stateOf } from '../conversation/chat-state.ts';
import { eraseConversations } from '../conversation/erase.ts';
import { type LockedConversation, withConversation, withConversationOf } from '../conversation/lock.ts';
import { setUserName } from '../conversation/state/activity.ts';
import { allowOpeners } from '../conversation/state/openers.ts';
import { changeStateAsOperator } from '../conversation/state/values.ts';
import { setVariant } from '../conversation/state/variant.ts';
import type { Engine } from '../engine.ts';
import { greet } from '../openers/greet.ts';
import { watchForOpeners } from '../openers/own.ts';
import { ID_CURSOR, NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import { requirePersona } from '../persona/lock.ts';
import { applyToTurn, endHandOff } from '../transition/apply.ts';
import { toMessage } from './messages.ts';
import { toCurrentTurn } from './turns.ts';

export async function toConversation(row: store.ListedConversation, now: Instant): Promise<Conversation> {
  const { id, personaId, userId, userName, paused, handedOff, openers, pace, context, variant, metadata } = row;
  return {
    id,
    kind: 'direct',
    personaId,
    userId,
    userName,
    paused,
    handedOff,
    openers,
    pace,
    context,
    variant,
    state: (await stateOf({ state: row.stateSchema }, row.state))?.current ?? null,
    metadata,
    createdAt: iso(row.createdAt),
    lastActivityAt: iso(row.lastActivityAt),
    lastMessage: row.lastMessage && toMessage(row.lastMessage, userId),
    unreadCount: row.unreadCount,
    availability: toAvailability(presenceAt(row.life, now)),
  };
}

async function readConversation({ db, clock }: Engine, id: string): Promise<Conversation> {
  const [row] = await store.listConversations(db, { conversationId: id }, clock.now(), 1);
  return toConversation(found(row, 'conversation', id), clock.now());
}

export async function getConversation(engine: Engine, id: string): Promise<Parsed<'getConversation', 'response'>> {
  const [conversation, turn] = await Promise.all([
    readConversation(engine, id),
    store.currentTurnOf(engine.db, id, engine.clock.now()),
  ]);
  return { ...conversation, turn: turn ? toCurrentTurn(turn) : null };
}

export async function listConversations(
  { db, clock }: Engine,
  query: Parsed<'listConversations', 'query'>,
): Promise<Page<Conversation>> {
  const now = clock.now();
  const before = readCursor(query.cursor, z.tuple([NUMBER_CURSOR, ID_CURSOR]));
  const rows = await store.listConversations(db, { ...query, before }, now, query.limit + 1);
  const page = toPage(
    rows,
    query.limit,
    (row) => [row.lastActivityAt, row.id],
    (row) => row,
  );
  const data = [];
  for (const row of page.data) {
    data.push(await toConversation(row, now));
    // A stored state is checked against its schema, and other requests go ahead between those checks.
    if (row.state) await setImmediate();
  }
  return { ...page, data };
}

type CheckedChange = Omit<ConversationChange, 'state'> & { state?: StateChange };

/** Checks a change's `state` before the conversation is locked, since compiling a schema can be slow. */
async function checkChange(
  engine: Engine,
  address: string | store.Pair,
  { state, ...rest }: ConversationChange,
): Promise<CheckedChange> {
  if (state === undefined) return rest;
  const snapshot = await store.loadSnapshot(engine.db, address, engine.clock.now());
  const persona =
    typeof address === 'string'
      ? found(snapshot, 'conversation', address).persona
      : (snapshot?.persona ?? (await requirePersona(engine, address.personaId)));
  const { change, faults } = await planChange(persona.state, snapshot?.conversation.state ?? null, state);
  if (faults) throw invalidRequest(faults);
  return { ...rest, state: change };
}

async function applySettings(
  locked: LockedConversation,
  { userName, openers, variant, state, ...change }: CheckedChange,
): Promise<string> {
  if (variant !== undefined) setVariant(locked, variant);
  if (state) await changeStateAsOperator(locked, state);
  Object.assign(locked.conversation, change);
  if (userName !== undefined) setUserName(locked, userName);
  if (openers !== undefined) allowOpeners(locked, openers);
  if (change.paused !== undefined) endHandOff(locked);
  if (change.paused !== undefined || change.pace !== undefined) await applyToTurn(locked, { type: 'wake' });
  if (openers !== undefined) watchForOpeners(locked);
  return locked.conversation.id;
}

export async function openConversation(
  engine: Engine,
  { personaId, userId, greet: greeting, ...change }: NewConversation,
): Promise<Result<Conversation>> {
  const checked = await checkChange(engine, { personaId, userId }, change);
  const { value: id, due } = await withConversationOf(engine, { personaId, userId }, {}, async (locked) => {
    await applySettings(locked, checked);
    if (greeting !== undefined && greeting !== false) await greet(locked, greeting);
    return locked.conversation.id;
  });
  return { value: await readConversation(engine, id), due };
}

export async function changeConversation(
  engine: Engine,
  id: string,
  change: ConversationChange,
): Promise<Result<Conversation>> {
  const checked = await checkChange(engine, id, change);
  const { due } = await withConversation(engine, id, (locked) => applySettings(locked, checked));
  return { value: await readConversation(engine, id), due };
}

export async function deleteConversation({ db }: Engine, id: string): Promise<void> {
  const count = await db.transaction((tx) => eraseConversations(tx, [id]));
  found(count || null, 'conversation', id);
}
