import {
  found,
  type Instant,
  iso,
  type Memory,
  type MemoryQuery,
  type NewMemory,
  type Page,
  type Result,
} from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { type Held, holdConversation } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import { NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import type { Scope } from '../persona/availability.ts';
import { type HeldPersona, holdPersona, requirePersona } from '../persona/hold.ts';
import { embedLater, embedNow, embedQuery } from './embed.ts';
import { type Rememberer, searchOf } from './reach.ts';

export function toMemory(hit: memory.Hit | (memory.Fact & { kind?: undefined; score?: undefined })): Memory {
  const shared = { id: hit.id, text: hit.text, at: iso(hit.at), score: hit.score ?? null, clientId: hit.clientId };
  if (hit.kind === 'message') return { ...shared, kind: 'message', scope: 'conversation', author: hit.author };
  const { space, about, pinned, until, supersededBy, sources } = hit;
  return {
    ...shared,
    kind: 'fact',
    scope: space.startsWith('per_') ? 'persona' : 'conversation',
    about,
    pinned,
    until: iso(until),
    supersededBy,
    messageIds: sources,
  };
}

async function remembererOf(engine: Engine, { of, id }: Scope): Promise<Rememberer> {
  return of === 'persona'
    ? { persona: await requirePersona(engine, id) }
    : found(await store.loadSnapshot(engine.db, id, engine.clock.now()), of, id);
}

export async function searchMemories(
  engine: Engine,
  scope: Scope,
  { query, past, cursor, limit }: MemoryQuery,
): Promise<Page<Memory>> {
  const { db, clock } = engine;
  const who = await remembererOf(engine, scope);
  if (query?.trim()) {
    const hits = await memory.searchMemory(
      db,
      searchOf(who, query, clock.now()),
      limit,
      embedQuery({ engine, ...who, live: true }, query),
    );
    return { data: hits.map(toMemory), nextCursor: null };
  }
  const before = readCursor(cursor, NUMBER_CURSOR) ?? Number.MAX_SAFE_INTEGER;
  return toPage(
    await memory.listFacts(db, who.conversation?.id ?? who.persona.key, clock.now(), past, before, limit + 1),
    limit,
    ({ ordinal }) => ordinal,
    toMemory,
  );
}

async function storeFact(
  engine: Engine,
  held: Held | HeldPersona,
  { clientId, at, until, ...fact }: NewMemory,
  sources: string[] = [],
): Promise<Memory> {
  const { tx, persona, now, due } = held;
  const [space, about] =
    'conversation' in held ? [held.conversation.id, 'user' as const] : [persona.key, 'persona' as const];
  const replaced = clientId === undefined ? undefined : await memory.findFactByClientId(tx, space, clientId);
  if (replaced) await memory.deleteFacts(tx, [replaced.id]);
  const given = {
    ...fact,
    about,
    sources,
    origin: 'added',
    clientId: clientId ?? null,
    at: at ?? now,
    until: until ?? null,
  };
  const [stored] = await memory.addFacts(tx, space, [given], persona, now);
  due.push(...(await embedLater(tx, { engine, persona }, space, now + 5000)));
  return toMemory(stored as memory.Fact);
}

export async function addMemory(engine: Engine, scope: Scope, fact: NewMemory): Promise<Result<Memory>> {
  let who: Rememberer | undefined;
  const add = (held: Held | HeldPersona): Promise<Memory> => {
    who = held;
    return storeFact(engine, held, fact);
  };
  const result = await (scope.of === 'persona'
    ? holdPersona(engine, scope.id, add)
    : holdConversation(engine, scope.id, add));
  if (who) await embedNow({ engine, ...who }, who.conversation?.id ?? who.persona.key, 1);
  return result;
}

/** All or nothing. Personas are locked in one order, so two such calls cannot deadlock. */
export function shareMemory(
  engine: Engine,
  personaIds: string[],
  fact: NewMemory,
): Promise<Result<Page<Memory & { personaId: string }>>> {
  return engine.db.transaction(async (tx) => {
    const result: Result<Page<Memory & { personaId: string }>> = { value: { data: [], nextCursor: null }, due: [] };
    for (const personaId of [...new Set(personaIds)].sort()) {
      const { key } = found(await store.findPersona(tx, personaId), 'persona', personaId);
      const persona = found(await store.lockPersona(tx, key), 'persona', personaId);
      result.value.data.push({
        personaId,
        ...(await storeFact(engine, { tx, persona, now: engine.clock.now(), due: result.due }, fact)),
      });
    }
    return result;
  });
}

const REMEMBER = /^\s*\/remember\s+(\S[\s\S]*)/i;

/** A user's "/remember ..." is a fact at once, with no model. */
export async function rememberOnRequest(held: Held, message: { id: string; text: string; at: Instant }): Promise<void> {
  const text = held.persona.memory === 'off' ? undefined : REMEMBER.exec(message.text)?.[1];
  if (text) await storeFact(held.engine, held, { text, at: message.at, pinned: false, topics: [] }, [message.id]);
}
