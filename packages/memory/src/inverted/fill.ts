// A new message or fact costs the index nothing: a search scans the newest ones. Once there are many of those, the
// `index` step moves them into the index. So a short chat never has one.
import type { Database, Sql } from '@kith/store';
import { DATE_TERMS } from '../dates.ts';
import { SEARCHABLE } from '../skipping.ts';
import type { Indexed } from './blocks.ts';
import { addPostings, indexLock, lockIndexes, removePostings } from './write.ts';

export type Kind = 'messages' | 'facts';

/** Says where the texts of each kind are. `key` rises within a space, in the order of the commits. */
const SOURCES = {
  messages: {
    table: 'messages',
    space: 'conversation_id',
    key: 'seq',
    where: SEARCHABLE,
    owner: 'id, null from conversations where id = $1',
  },
  facts: {
    table: 'fact_index',
    space: 'space',
    key: 'ordinal',
    where: 'true',
    owner: 'null, id from spaces where normalized_name = $1',
  },
} as const satisfies Record<Kind, object>;

/** This many of the newest texts stay out of the index, since a turn may still change them. */
const NEWEST = 32;

/** Scanning a row costs about as much as this many terms. */
export const ROW_TERMS = 20;

/** A scan of this many terms takes about a millisecond. One transaction moves twice as many. */
const QUICK_SCAN = 10_000;

/** Tells whether the texts that are not in the index, `size` of them with `length` terms, should be moved there. */
export const isLongScan = (size: number, length: number): boolean =>
  size > 2 * NEWEST && length + ROW_TERMS * size > QUICK_SCAN;

interface Stored {
  key: number;
  terms: number[];
}

/** A text with its place in an index. */
type Entry = Stored & { indexId: number; place: number };

const placed = ({ terms }: Stored, place: number): Indexed => ({ place, terms, length: terms.length - DATE_TERMS });

async function append(tx: Sql, index: { id: number; nextPlace: number }, texts: Stored[]): Promise<void> {
  const keys = texts.map(({ key }) => key);
  await addPostings(
    tx,
    index.id,
    texts.map((text, offset) => placed(text, index.nextPlace + offset)),
  );
  await tx.query(
    `with noted as (update search_indexes set last_key = greatest(last_key, $4) where id = $1)
     insert into index_entries (index_id, place, key) select $1, $2 + n - 1, key from unnest($3::bigint[]) with ordinality given (key, n)`,
    [index.id, index.nextPlace, keys, keys.at(-1)],
  );
}

async function fillBatch(tx: Sql, space: string, kind: Kind): Promise<boolean> {
  const source = SOURCES[kind];
  const rows = `${source.table} where ${source.space} = $1 and ${source.where}`;
  await lockIndexes(tx, space);
  const texts = await tx.query<Stored>(
    `select key, terms from (
       select *, sum(cardinality(terms) + ${ROW_TERMS}) over (order by key) - cardinality(terms) as before from (
         select ${source.key} as key, terms from ${rows}
           and ${source.key} > coalesce((select last_key from search_indexes where space = $1 and kind = $2), 0)
           and ${source.key} <= (select ${source.key} from ${rows} order by 1 desc offset ${NEWEST} limit 1)
         order by 1 limit 500) oldest) sized
     where before < ${2 * QUICK_SCAN} order by key`,
    [space, kind],
  );
  if (texts.length === 0) return false;
  // An erasure locks the owner and then its index. The same order here keeps the two from deadlocking.
  const [index] = await tx.query<{ id: number; nextPlace: number }>(
    `insert into search_indexes (space, kind, conversation_id, space_id) select $1, $2, ${source.owner} for key share
     on conflict (space, kind) do update set size = search_indexes.size returning id, next_place`,
    [space, kind],
  );
  if (index) await append(tx, index, texts);
  return index !== undefined;
}

/** Moves one batch of a space's messages or facts into its index, and tells whether there was any. */
export async function fillIndex(db: Database, space: string): Promise<boolean> {
  for (const kind of ['messages', 'facts'] as const)
    if (await db.transaction((tx) => fillBatch(tx, space, kind))) return true;
  return false;
}

/**
 * Takes messages or facts out of their indexes. Call it in the transaction that deletes them or changes their terms, and
 * before it does so. Gives the index of each one that was in any.
 */
export async function unindex(tx: Sql, kind: Kind, ids: string[]): Promise<Entry[]> {
  if (ids.length === 0) return [];
  const { table, space, key } = SOURCES[kind];
  const [, removed] = await Promise.all([
    tx.query(
      `select ${indexLock('space')} from (select distinct ${space} as space from ${table} where id = any($1) order by 1) s`,
      [ids],
    ),
    tx.query<Entry>(
      `delete from index_entries e using ${table} t join search_indexes i on i.space = t.${space} and i.kind = $2
       where t.id = any($1) and e.index_id = i.id and e.key = t.${key} returning e.index_id, e.place, e.key, t.terms`,
      [ids, kind],
    ),
  ]);
  for (const indexId of new Set(removed.map((text) => text.indexId)))
    await removePostings(
      tx,
      indexId,
      removed.filter((text) => text.indexId === indexId).map((text) => placed(text, text.place)),
    );
  return removed;
}

/**
 * Gives a message new terms, in the index too if it is there. It keeps its place, since that says which messages are
 * its neighbours. Gives how many more terms it has than before.
 */
export async function saveMessageTerms(tx: Sql, id: string, terms: number[]): Promise<number> {
  const [old] = await unindex(tx, 'messages', [id]);
  const [before] = await tx.query<{ count: number }>(
    `update messages m set terms = $2 from messages before where m.id = $1 and before.id = $1
     returning cardinality(before.terms) as count`,
    [id, terms],
  );
  if (old) {
    const { indexId, place, key } = old;
    await addPostings(tx, indexId, [placed({ key, terms }, place)]);
    await tx.query('insert into index_entries (index_id, place, key) values ($1, $2, $3)', [indexId, place, key]);
  }
  return before ? terms.length - before.count : 0;
}

/** Gives a fact new terms, in the index too if it is there. */
export async function saveFactTerms(tx: Sql, id: string, terms: number[]): Promise<void> {
  const [old] = await unindex(tx, 'facts', [id]);
  await tx.query('update fact_index set terms = $2 where id = $1', [id, terms]);
  if (!old) return;
  const [index] = await tx.query<{ id: number; nextPlace: number }>(
    'select id, next_place from search_indexes where id = $1',
    [old.indexId],
  );
  if (index) await append(tx, index, [{ key: old.key, terms }]);
}
