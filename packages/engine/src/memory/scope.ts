// Finds whose memory a route is about.
import { found, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import { keeperOf, type Parties } from '../conversation/audience.ts';
import { type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { type LockedPersona, requirePersona, withPersona } from '../persona/lock.ts';

/** A direct chat or a room, by the id that callers use. */
export interface ChatScope {
  of: 'conversation' | 'room';
  id: string;
}

export type MemoryScope = ChatScope | { of: 'persona'; id: string };

async function keyOf({ db }: Engine, { of, id }: ChatScope): Promise<string> {
  if (of === 'room') return found(await store.roomKeyOf(db, id), of, id);
  return found(store.isInRoom(id) ? null : id, of, id);
}

export async function loadChat(engine: Engine, scope: ChatScope): Promise<store.Snapshot> {
  const snapshot = await store.loadSnapshot(engine.db, await keyOf(engine, scope), engine.clock.now());
  return keeperOf(found(snapshot, scope.of, scope.id));
}

export async function partiesOf(engine: Engine, scope: MemoryScope): Promise<Parties> {
  return scope.of === 'persona' ? { persona: await requirePersona(engine, scope.id) } : loadChat(engine, scope);
}

export async function withChat<T>(
  engine: Engine,
  scope: ChatScope,
  work: (locked: LockedConversation) => Promise<T>,
): Promise<Result<T>> {
  return found(await withConversationIfExists(engine, await keyOf(engine, scope), work), scope.of, scope.id);
}

/** Runs `work` under the lock of the persona, the direct chat or the room. */
export function withScope<T>(
  engine: Engine,
  scope: MemoryScope,
  work: (locked: LockedConversation | LockedPersona) => Promise<T>,
): Promise<Result<T>> {
  return scope.of === 'persona' ? withPersona(engine, scope.id, work) : withChat(engine, scope, work);
}
