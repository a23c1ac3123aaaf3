import { found, type Parsed } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type Scope, subjectOf } from '../persona/scope.ts';

type Cursor = Parsed<'getPersonaCursor', 'response'>;

export async function getCursor(engine: Engine, scope: Scope, name: string): Promise<Cursor> {
  return {
    name,
    cursor: found(await store.findCursor(engine.db, await subjectOf(engine, scope), name), 'cursor', name),
  };
}

export async function putCursor(engine: Engine, scope: Scope, name: string, cursor: string): Promise<Cursor> {
  await store.saveCursor(engine.db, await subjectOf(engine, scope), name, cursor).catch(async (error: unknown) => {
    // If the cursor's owner was deleted meanwhile, this throws `not_found` in place of the database's error.
    await subjectOf(engine, scope);
    throw error;
  });
  return { name, cursor };
}

export async function deleteCursor(engine: Engine, scope: Scope, name: string): Promise<void> {
  found((await store.deleteCursor(engine.db, await subjectOf(engine, scope), name)) || null, 'cursor', name);
}
