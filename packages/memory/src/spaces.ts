import type { Sql } from '@kith/store';
import type { Space } from './facts.ts';
import { lockIndexes } from './inverted/write.ts';

export async function deleteSpaces(sql: Sql, spaces: Space[]): Promise<void> {
  await sql.query('delete from spaces where normalized_name = any($1)', [spaces]);
}

/** Gives a space, with all its facts, vectors and postings, a name that is not in use. */
export async function renameSpace(tx: Sql, from: Space, to: Space): Promise<void> {
  await lockIndexes(tx, from);
  await tx.query(
    `with indexed as (update fact_index set space = $2 where space = $1),
       embedded as (update vectors set space = $2 where space = $1),
       keyed as (update fact_keys set space = $2 where space = $1),
       inverted as (update search_indexes set space = $2 where space = $1)
     update spaces set name = $2, normalized_name = $2 where normalized_name = $1`,
    [from, to],
  );
}
