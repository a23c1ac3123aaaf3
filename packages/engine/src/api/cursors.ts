import { found, type Parsed } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type Scope, subjectOf } from '../persona/scope.ts';
import { requireRoomKey } from '../rooms/lock.ts';

type CursorScope = Scope | { of: 'room'; id: string };
type Cursor = Parsed<'getPersonaCursor', 'response'>;

async function ownerOf(engine: Engine, scope: CursorScope): Promise<store.CursorOwner> {
  if (scope.of !== 'room') return subjectOf(engine, scope);
  return { personaKey: null, conversationId: await requireRoomKey(engine, scope.id) };
}

export async function getCursor(engine: Engine, scope: CursorScope, name: string): Promise<Cursor> {
  return {
    name,
    cursor: found(await store.findCursor(engine.db, await ownerOf(engine, scope), name), 'cursor', name),
  };
}

export async function putCursor(engine: Engine, scope: CursorScope, name: string, cursor: string): Promise<Cursor> {
  await store.saveCursor(engine.db, await ownerOf(engine, scope), name, cursor).catch(async (error: unknown) => {
    // If the cursor's owner was deleted meanwhile, this throws `not_found` in place of the database's error.
    await ownerOf(engine, scope);
    throw error;
  });
  return { name, cursor };
}

export async function deleteCursor(engine: Engine, scope: CursorScope, name: string): Promise<void> {
  found((await store.deleteCursor(engine.db, await ownerOf(engine, scope), name)) || null, 'cursor', name);
}
