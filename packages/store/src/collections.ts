import type { Instant } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';

export interface CollectionRow {
  /** The key is never reused, and names the collection's space. */
  key: string;
  id: string;
  name: string | null;
  locale: string;
  createdAt: Instant;
  /** Every passage in use has a vector of this model. */
  embeddedWith: string | null;
  /** `baseline` is the cosine that this model finds between the passages and small talk. */
  baselineModel: string | null;
  baseline: number | null;
}

type NewCollectionRow = Pick<CollectionRow, 'key' | 'id' | 'name' | 'locale' | 'createdAt'>;

/** A deleted collection has no id, and stays until its passages are purged. */
export type KeptCollection = Omit<CollectionRow, 'id'> & { id: string | null };

const COLUMNS = 'key, id, name, locale, created_at, embedded_with, baseline_model, baseline';

/** Gives false, and changes nothing, if the id is taken. */
export async function insertCollection(sql: Sql, row: NewCollectionRow): Promise<boolean> {
  const made = await sql.query(
    'insert into collections (key, id, name, locale, created_at) values ($1, $2, $3, $4, $5) on conflict (id) do nothing returning 1',
    [row.key, row.id, row.name, row.locale, row.createdAt],
  );
  return made.length > 0;
}

export function findCollections(sql: Sql, ids: string[]): Promise<CollectionRow[]> {
  return sql.query(`select ${COLUMNS} from collections where id = any($1) order by id`, [ids]);
}

export async function findCollectionByKey(sql: Sql, key: string): Promise<KeptCollection | undefined> {
  return (await sql.query<KeptCollection>(`select ${COLUMNS} from collections where key = $1`, [key]))[0];
}

/** Locks a collection against any other change of its documents. Personas may still be given it meanwhile. */
export async function lockCollection(tx: Sql, key: string): Promise<KeptCollection | undefined> {
  const text = `select ${COLUMNS} from collections where key = $1 for no key update`;
  return (await tx.query<KeptCollection>(text, [key]))[0];
}

/** Gives the SQL condition that a persona draws on the collection `c`. The argument is SQL for a list of personas, or for null. */
const drawsOn = (personaIds: string): string =>
  `collections @> array[c.id collate "default"] and (${personaIds}::text[] is null or p.id = any(${personaIds}))`;

/** The same for the room `ro`, whose personas must all be in the list. */
const roomDrawsOn = (personaIds: string): string =>
  `ro.collections @> array[c.id collate "default"]
   and (${personaIds}::text[] is null or ro.persona_keys <@ array(select key from personas where id = any(${personaIds})))`;

const isSeenBy = (personaIds: string): string =>
  `(${personaIds}::text[] is null or exists (select from personas p where p.id = any(${personaIds}) and ${drawsOn(personaIds)})
    or exists (select from rooms ro where ${roomDrawsOn(personaIds)}))`;

/**
 * Gives those of these ids that are collections, and keeps each from being deleted until the transaction ends. With
 * `personaIds`, only a collection that one of them, or a room of theirs, draws on counts.
 */
export async function keepCollections(sql: Sql, ids: string[], personaIds: string[] | undefined): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `select id from collections c where id = any($1) and ${isSeenBy('$2')} order by id for key share`,
    [ids, personaIds ?? null],
  );
  return rows.map(({ id }) => id);
}

export interface CountedCollection extends CollectionRow {
  documents: number;
  passages: number;
  personaIds: string[];
  roomIds: string[];
}

interface CollectionFilter {
  id?: string;
  afterId?: string | undefined;
  /** Lists only what these personas and their rooms draw on, and names no other persona or room. */
  personaIds?: string[] | undefined;
}

/**
 * Gives the SQL for the first 100 ids among 1,000 that a query finds. With a limit of its own, the query would walk through
 * the whole table in the hope of early matches, and `materialized` keeps it on its index.
 */
const named = (query: string): string =>
  `array(with found as materialized (${query}) select id from (select id from found limit 1000) few order by id limit 100)`;

export function listCollections(sql: Sql, filter: CollectionFilter, limit: number): Promise<CountedCollection[]> {
  const where = new Conditions([limit, filter.personaIds ?? null])
    .add('id = ?', filter.id)
    .add('id > ?', filter.afterId);
  return sql.query(
    `select c.*, documents, passages,
       ${named(`select p.id from personas p where ${drawsOn('$2')}`)} as persona_ids,
       ${named(`select ro.id from rooms ro where ${roomDrawsOn('$2')}`)} as room_ids
     from (select ${COLUMNS} from collections c where id is not null and ${where} and ${isSeenBy('$2')} order by id limit $1) c,
       lateral (select count(distinct name) as documents, coalesce(sum(passages) filter (where state = 'ready'), 0) as passages
         from document_versions where collection_key = c.key and state in ('ready', 'processing', 'failed')) counts
     order by id`,
    where.values,
  );
}

/**
 * Takes a collection's id away, and gives its key. This waits for whoever keeps the collection, so a later statement sees
 * every persona and room that draws on it.
 */
export async function retireCollection(tx: Sql, id: string): Promise<string | undefined> {
  return (await tx.query<{ key: string }>('update collections set id = null where id = $1 returning key', [id]))[0]
    ?.key;
}

/** Lists the ids of the personas, or of the rooms, that draw on a collection. */
export async function drawingOn(sql: Sql, table: 'personas' | 'rooms', id: string, limit: number): Promise<string[]> {
  const text = `select id from ${table} where collections @> array[$1::text] order by id limit $2`;
  return (await sql.query<{ id: string }>(text, [id, limit])).map((row) => row.id);
}

export async function deleteCollection(tx: Sql, key: string): Promise<void> {
  await tx.query('with pending as (delete from steps where subject = $1) delete from collections where key = $1', [
    key,
  ]);
}

export async function markEmbedded(tx: Sql, key: string, model: string | null): Promise<void> {
  await tx.query('update collections set embedded_with = $2 where key = $1', [key, model]);
}

export async function saveBaseline(tx: Sql, key: string, model: string, baseline: number): Promise<void> {
  await tx.query('update collections set (baseline_model, baseline) = ($2, $3) where key = $1', [key, model, baseline]);
}
