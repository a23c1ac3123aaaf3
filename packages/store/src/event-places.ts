import type { Sql } from './database/database.ts';

/** An index on `events` by an owner, and then by a number that orders that owner's rows. */
export interface OwnerIndex {
  owner: string;
  place: string;
  /** The condition of a partial index, in its exact words. */
  only?: string;
}

/** Each round reads about this many times `limit` index entries at most, beside one for each owner. */
const GROWTH = 8;

interface Entry {
  owner: string;
  place: number;
  /** The owner's share of this round ended here, so it may have more. */
  isLast: boolean;
}

/**
 * Gives the SQL that reads each owner's next places. The row comparison leaves the planner no other index to take. With
 * `owner = …`, a plan made while one owner had all the events would walk the whole log. The upper bound stays outside,
 * since inside it would not end the scan.
 */
const nextOfEach = ({ owner, place, only = 'true' }: OwnerIndex): string =>
  `select given.owner, place, n = $3 as is_last from unnest($1::text[], $2::bigint[]) given (owner, after),
   lateral (
     select place, row_number() over (order by place) as n from (
       select ${place} as place from events
       where (${owner}, ${place}) > (given.owner, given.after) and ${owner} <= given.owner and ${only}
       order by ${owner}, ${place} limit $3) own) numbered
   where place <= $4 order by place limit $5`;

/**
 * Gives the first `limit` places after `after` and up to `through`, of all these owners together, in order. Reading
 * `limit` from each owner would cost their product. So each gives a few, and only those that may still have one in the
 * page are asked for more.
 */
export async function firstPlaces(
  sql: Sql,
  index: OwnerIndex,
  owners: string[],
  { after, through, limit }: { after: number; through: number; limit: number },
): Promise<number[]> {
  let places: number[] = [];
  let open = owners.map((owner) => ({ owner, place: after }));
  for (let share = Math.ceil((GROWTH * limit) / owners.length); open.length > 0; share *= GROWTH) {
    const entries = await sql.query<Entry>(nextOfEach(index), [
      open.map(({ owner }) => owner),
      open.map(({ place }) => place),
      Math.min(share, limit),
      through,
      limit,
    ]);
    places = [...places, ...entries.map(({ place }) => place)].sort((a, b) => a - b).slice(0, limit);
    const end = places[limit - 1] ?? through;
    open = entries.filter(({ isLast, place }) => isLast && place < end);
  }
  return places;
}
