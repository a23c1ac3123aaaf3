import { found, type Parsed } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from './engine.ts';
import type { Scope } from './persona/availability.ts';
import { requirePersona } from './persona/hold.ts';

type Cursor = Parsed<'getPersonaCursor', 'response'>;

async function ownerOf(engine: Engine, { of, id }: Scope): Promise<store.CursorOwner> {
  if (of === 'persona') return { personaKey: (await requirePersona(engine, id)).key, conversationId: null };
  const { personaKey } = found(await store.findConversation(engine.db, id), of, id);
  return { personaKey, conversationId: id };
}

export async function getCursor(engine: Engine, scope: Scope, name: string): Promise<Cursor> {
  return { name, cursor: found(await store.findCursor(engine.db, await ownerOf(engine, scope), name), 'cursor', name) };
}

export async function putCursor(engine: Engine, scope: Scope, name: string, cursor: string): Promise<Cursor> {
  await store.saveCursor(engine.db, await ownerOf(engine, scope), name, cursor).catch(async (error: unknown) => {
    // If its owner was deleted meanwhile, that is the answer.
    await ownerOf(engine, scope);
    throw error;
  });
  return { name, cursor };
}

export async function deleteCursor(engine: Engine, scope: Scope, name: string): Promise<void> {
  found((await store.deleteCursor(engine.db, await ownerOf(engine, scope), name)) || null, 'cursor', name);
}
