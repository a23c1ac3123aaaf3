import {
  found,
  iso,
  type Memory,
  type NewMemory,
  type NewRoomMemory,
  type Page,
  type Result,
  type RoomMemoryQuery,
} from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { keeperOf, type Parties, spacesOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import type { LockedPersona } from '../persona/lock.ts';
import { embedLater, embedNow } from './embed.ts';
import { indexLater } from './index-step.ts';
import { loreAfter } from './lore.ts';
import { checkSubject } from './people.ts';
import { type MemoryScope, partiesOf, withScope } from './scope.ts';
import { searchModels, searchOf, searchOfRoom } from './search.ts';
import { oneWithTopics, withTopics } from './topics.ts';

type Remembered = (memory.Fact & { kind?: 'fact' }) | (memory.PastMessage & { kind: 'message' });

export function toMemory(hit: Remembered & { score?: number }): Memory {
  const { id, text, clientId, userId, personaId } = hit;
  const subject = userId !== null ? { userId } : personaId !== null ? { personaId } : null;
  const shared = { id, text, at: iso(hit.at), score: hit.score ?? null, clientId, ...subject };
  if (hit.kind === 'message') return { ...shared, kind: 'message', scope: 'conversation', author: hit.author };
  const { space, about, pinned, until, supersededBy, sources, lore } = hit;
  return {
    ...shared,
    kind: 'fact',
    scope: space.startsWith('per_') ? 'persona' : 'conversation',
    ...((subject || !store.isInRoom(space)) && { about }),
    pinned,
    until: iso(until),
    supersededBy,
    messageIds: sources,
    ...lore,
  };
}

export async function searchMemories(
  engine: Engine,
  scope: MemoryScope,
  { query, past, cursor, limit, userId }: RoomMemoryQuery,
): Promise<Result<Page<Memory>>> {
  const { db, clock } = engine;
  const parties = await partiesOf(engine, scope);
  const userIds = scope.of === 'room' && userId !== undefined ? [userId] : undefined;
  if (query?.trim()) {
    const reach =
      scope.of === 'room'
        ? searchOfRoom(parties, query, clock.now(), userIds && { userIds, withLines: true })
        : searchOf(parties, query, clock.now());
    const search = { ...reach, withLore: true };
    const models = searchModels({ engine, ...parties, live: true }, search);
    const { hits, unindexed } = await memory.searchMemory(db.hot, search, limit, models);
    const data = await withTopics(db, hits.map(toMemory));
    return { value: { data, nextCursor: null }, due: await indexLater(db, unindexed, clock.now()) };
  }
  const before = readCursor(cursor, NUMBER_CURSOR);
  const page = {
    withSuperseded: past,
    withLore: true,
    before,
    about: userIds && { userIds, personaIds: [] },
    limit: limit + 1,
  };
  const facts = await memory.listFacts(db, spacesOf(parties).written, clock.now(), page);
  const { data, nextCursor } = toPage(facts, limit, ({ ordinal }) => ordinal, toMemory);
  return { value: { data: await withTopics(db, data), nextCursor }, due: [] };
}

async function storeFact(
  engine: Engine,
  locked: LockedConversation | LockedPersona,
  { text, topics, pinned, clientId, at, until, userId, personaId, ...loreFields }: NewRoomMemory,
  sources: string[] = [],
): Promise<Memory> {
  const { tx, persona, now, due } = locked;
  const space = spacesOf(locked).written;
  const about = 'conversation' in locked && personaId === undefined ? ('user' as const) : ('persona' as const);
  const lore = loreAfter(null, loreFields);
  const replaced = clientId === undefined ? undefined : await memory.findFactByClientId(tx, space, clientId);
  if (replaced) await memory.deleteFacts(tx, [replaced.id]);
  const given = {
    text,
    topics,
    pinned,
    lore,
    about,
    userId: userId ?? null,
    personaId: personaId ?? null,
    sources,
    origin: 'added',
    clientId: clientId ?? null,
    at: at ?? now,
    until: until ?? null,
  };
  const [stored] = await memory.addFacts(tx, space, [given], persona, now);
  due.push(...(await embedLater(tx, { engine, persona }, space, now + 5000)));
  return oneWithTopics(tx, toMemory(stored as memory.Fact));
}

export async function addMemory(engine: Engine, scope: MemoryScope, fact: NewRoomMemory): Promise<Result<Memory>> {
  const { userId = null, personaId = null } = fact;
  let parties: Parties | undefined;
  const result = await withScope(engine, scope, async (locked) => {
    const keeper = 'conversation' in locked ? keeperOf(locked) : locked;
    if ('room' in locked && locked.room) await checkSubject(locked.tx, locked.room, { userId, personaId });
    parties = keeper;
    return storeFact(engine, keeper, fact);
  });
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

/** Stores a user's "/remember ..." as a fact at once, with no model. In a room it is about its writer. */
export async function rememberOnRequest(
  locked: LockedConversation,
  { id, text: said, at, userId }: Pick<store.MessageRow, 'id' | 'text' | 'at' | 'userId'>,
): Promise<void> {
  const text = REMEMBER.exec(said)?.[1];
  if (!text) return;
  const keeper = keeperOf(locked);
  const fact = { text, at, pinned: false, topics: [], userId: userId ?? undefined };
  if (spacesOf(keeper).conversation) await storeFact(locked.engine, keeper, fact, [id]);
}
