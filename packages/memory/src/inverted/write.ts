// Adding texts to an index, and taking them out. Every writer first takes `lockIndexes`.
import type { Sql } from '@kith/store';
import { blockOf, type Indexed, pack, postingsOf, unpack } from './blocks.ts';

/** Gives the SQL that locks the indexes of a space until the transaction ends, whether or not it has any yet. */
export const indexLock = (space: string): string => `pg_advisory_xact_lock(hashtextextended('index ' || ${space}, 0))`;

export async function lockIndexes(tx: Sql, space: string): Promise<void> {
  await tx.query(`select ${indexLock('$1')}`, [space]);
}

function byBlock(texts: Indexed[]): [block: number, texts: Indexed[]][] {
  const blocks = new Set(texts.map(({ place }) => blockOf(place)));
  return [...blocks].map((block) => [block, texts.filter(({ place }) => blockOf(place) === block)]);
}

async function count(tx: Sql, indexId: number, texts: Indexed[], sign: 1 | -1): Promise<void> {
  await tx.query(
    'update search_indexes set size = size + $2, length = length + $3, next_place = greatest(next_place, $4) where id = $1',
    [
      indexId,
      sign * texts.length,
      sign * texts.reduce((sum, { length }) => sum + length, 0),
      texts.reduce((next, { place }) => Math.max(next, place + 1), 0),
    ],
  );
}

/** Adds texts at places that no text of the index has. */
export async function addPostings(tx: Sql, indexId: number, texts: Indexed[]): Promise<void> {
  for (const [block, members] of byBlock(texts)) {
    const postings = postingsOf(members);
    await tx.query(
      `insert into postings (index_id, block, term, data)
       select $1, $2, term, decode(data, 'hex') from unnest($3::int[], $4::text[]) given (term, data) order by term
       on conflict (index_id, term, block) do update set data = postings.data || excluded.data`,
      [indexId, block, [...postings.keys()], [...postings.values()].map((list) => pack(list).toString('hex'))],
    );
  }
  await count(tx, indexId, texts, 1);
}

/** Takes texts out, given as they were added. A term that no other text of the block has loses its row. */
export async function removePostings(tx: Sql, indexId: number, texts: Indexed[]): Promise<void> {
  for (const [block, members] of byBlock(texts)) {
    const gone = new Set(members.map(({ place }) => place));
    const rows = await tx.query<{ term: number; data: string }>(
      "select term, encode(data, 'hex') as data from postings where index_id = $1 and block = $2 and term = any($3::int[])",
      [indexId, block, [...new Set(members.flatMap(({ terms }) => terms))]],
    );
    const kept = rows.map(({ data }) =>
      unpack(block, Buffer.from(data, 'hex')).filter(({ place }) => !gone.has(place)),
    );
    await tx.query(
      `with given as (select * from unnest($3::int[], $4::text[]) given (term, data)),
         emptied as (delete from postings where index_id = $1 and block = $2 and term = any(array(select term from given where data = '')))
       insert into postings (index_id, block, term, data) select $1, $2, term, decode(data, 'hex') from given where data <> ''
       on conflict (index_id, term, block) do update set data = excluded.data`,
      [indexId, block, rows.map(({ term }) => term), kept.map((list) => pack(list).toString('hex'))],
    );
  }
  await count(tx, indexId, texts, -1);
}
