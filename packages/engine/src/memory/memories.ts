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
import { type Parties, spacesOf } from '../conversation/audience.ts';
import { type LockedConversation, withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import { type LockedPersona, requirePersona, withPersona } from '../persona/lock.ts';
import type { Scope } from '../persona/scope.ts';
import { embedLater, embedNow } from './embed.ts';
import { indexLater } from './index-step.ts';
import { loreAfter } from './lore.ts';
import { searchModels, searchOf } from './search.ts';

type Remembered = (memory.Fact & { kind?: 'fact' }) | (memory.PastMessage & { kind: 'message' });

export function toMemory(hit: Remembered & { score?: number }): Memory {
  const shared = { id: hit.id, text: hit.text, at: iso(hit.at), score: hit.score ?? null, clientId: hit.clientId };
  if (hit.kind === 'message') return { ...shared, kind: 'message', scope: 'conversation', author: hit.author };
  const { space, about, pinned, until, supersededBy, sources, lore } = hit;
  return {
    ...shared,
    kind: 'fact',
    scope: space.startsWith('per_') ? 'persona' : 'conversation',
    about,
    pinned,
    until: iso(until),
    supersededBy,
    messageIds: sources,
    ...lore,
  };
}

export async function partiesOf(engine: Engine, { of, id }: Scope): Promise<Parties> {
  return of === 'persona'
    ? { persona: await requirePersona(engine, id) }
    : found(await store.loadSnapshot(engine.db, id, engine.clock.now()), of, id);
}

export async function searchMemories(
  engine: Engine,
  scope: Scope,
  { query, past, cursor, limit }: MemoryQuery,
): Promise<Result<Page<Memory>>> {
  const { db, clock } = engine;
  const parties = await partiesOf(engine, scope);
  if (query?.trim()) {
    const search = { ...searchOf(parties, query, clock.now()), withLore: true };
    const models = searchModels({ engine, ...parties, live: true }, query);
    const { hits, unindexed } = await memory.searchMemory(db.hot, search, limit, models);
    return { value: { data: hits.map(toMemory), nextCursor: null }, due: await indexLater(db, unindexed, clock.now()) };
  }
  const before = readCursor(cursor, NUMBER_CURSOR);
  const page = { withSuperseded: past, withLore: true, before, limit: limit + 1 };
  const facts = await memory.listFacts(db, spacesOf(parties).written, clock.now(), page);
  return { value: toPage(facts, limit, ({ ordinal }) => ordinal, toMemory), due: [] };
}

async function storeFact(
  engine: Engine,
  locked: LockedConversation | LockedPersona,
  { text, topics, pinned, clientId, at, until, ...loreFields }: NewMemory,
  sources: string[] = [],
): Promise<Memory> {
  const { tx, persona, now, due } = locked;
  const space = spacesOf(locked).written;
  const about = 'conversation' in locked ? ('user' as const) : ('persona' as const);
  const lore = loreAfter(null, loreFields);
  const replaced = clientId === undefined ? undefined : await memory.findFactByClientId(tx, space, clientId);
  if (replaced) await memory.deleteFacts(tx, [replaced.id]);
  const given = {
    text,
    topics,
    pinned,
    lore,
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
  let parties: Parties | undefined;
  const add = (locked: LockedConversation | LockedPersona): Promise<Memory> => {
    parties = locked;
    return storeFact(engine, locked, fact);
  };
  const result = await (scope.of === 'persona'
    ? withPersona(engine, scope.id, add)
    : withConversation(engine, scope.id, add));
  if (parties) await embedNow({ engine, ...parties }, spacesOf(parties).written, 1);
  return result;
}

/**
 * Adds a fact to several personas, or to none if one fails. Personas are locked in one order, so two such calls cannot
 * deadlock.
 */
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

/** Stores a user's "/remember ..." as a fact at once, with no model. */
export async function rememberOnRequest(
  locked: LockedConversation,
  message: { id: string; text: string; at: Instant },
): Promise<void> {
  const text = spacesOf(locked).conversation && REMEMBER.exec(message.text)?.[1];
  if (text) await storeFact(locked.engine, locked, { text, at: message.at, pinned: false, topics: [] }, [message.id]);
}
