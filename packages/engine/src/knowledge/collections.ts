import { type Collection, found, iso, KithError, type NewCollection, type Page, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { type PageQuery, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';
import { purgeLater } from './purge.ts';

/** A refusal to delete names this many personas, and as many rooms. */
const NAMED = 20;

function toCollection(row: Omit<store.CountedCollection, 'embeddedWith' | 'baselineModel' | 'baseline'>): Collection {
  const { id, name, locale, documents, passages, personaIds, roomIds, createdAt } = row;
  return { id, name, locale, documents, passages, personaIds, roomIds, createdAt: iso(createdAt) };
}

export async function requireCollection({ db }: Engine, id: string): Promise<store.CollectionRow> {
  return found((await store.findCollections(db, [id]))[0], 'collection', id);
}

export async function createCollection(
  { db, clock }: Engine,
  { id, name, locale }: NewCollection,
): Promise<Collection> {
  const createdAt = clock.now();
  const row = { key: newId('col', createdAt), id, name: name ?? null, locale, createdAt };
  if (!(await store.insertCollection(db, row)))
    throw new KithError('collection_exists', `A collection with the id ${JSON.stringify(id)} exists.`);
  return toCollection({ ...row, documents: 0, passages: 0, personaIds: [], roomIds: [] });
}

/** Reads a collection. With `personaIds`, it must be one that they draw on, and no other persona is named. */
export async function getCollection({ db }: Engine, id: string, personaIds?: string[]): Promise<Collection> {
  const [row] = await store.listCollections(db, { id, personaIds }, 1);
  return toCollection(found(row, 'collection', id));
}

export async function listCollections(
  { db }: Engine,
  { cursor, limit }: PageQuery,
  personaIds?: string[],
): Promise<Page<Collection>> {
  const rows = await store.listCollections(db, { afterId: readCursor(cursor, TEXT_CURSOR), personaIds }, limit + 1);
  return toPage(rows, limit, ({ id }) => id, toCollection);
}

function sentenceOn(users: string, ids: string[]): string[] {
  const names = ids.map((id, at) => (at < NAMED ? JSON.stringify(id) : 'and more'));
  return ids.length > 0 ? [`${users} draw on this collection: ${names.join(', ')}.`] : [];
}

/** Deletes a collection at once, so that its id is free. A step then purges what it held. */
export function deleteCollection({ db, clock }: Engine, id: string): Promise<Result<void>> {
  return db.transaction(async (tx) => {
    const key = found(await store.retireCollection(tx, id), 'collection', id);
    const uses = [
      ...sentenceOn('Personas', await store.drawingOn(tx, 'personas', id, NAMED + 1)),
      ...sentenceOn('Rooms', await store.drawingOn(tx, 'rooms', id, NAMED + 1)),
    ];
    if (uses.length > 0)
      throw new KithError('collection_in_use', `${uses.join(' ')} Take it out of their \`collections\` first.`);
    return { value: undefined, due: await purgeLater(tx, key, clock.now()) };
  });
}
