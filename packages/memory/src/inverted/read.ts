import { POSTING_BYTES, type Postings, unpack } from './blocks.ts';

/**
 * A search reads this many postings of an index, the rarest terms first and then the newest blocks. So its cost has a
 * bound, and only the most common terms go unread, which say the least.
 */
const MOST_POSTINGS = 20_000;

/** What `indexWith` selects. A space that has no index gives zeros and nulls. */
export interface IndexColumns {
  indexId: number | null;
  /** The number of texts in the index, and of their terms. */
  size: number;
  length: number;
  nextPlace: number;
  lastKey: number;
  blocks: [term: number, frequency: number, block: number, base64: string][] | null;
}

/** Gives a subquery with one row of `IndexColumns`: an index and its postings of some terms. The arguments are SQL. */
export const indexWith = (space: string, kind: string, terms: string): string =>
  `(select i.id as index_id, coalesce(size, 0) as size, coalesce(length, 0) as length,
      coalesce(next_place, 0) as next_place, coalesce(last_key, 0) as last_key,
      (select json_agg(json_build_array(term, frequency, block, case when before < ${MOST_POSTINGS} then encode(data, 'base64') else '' end))
       from (select *, sum(held) over (order by frequency, term, block desc rows unbounded preceding) - held as before
         from (select term, block, data, octet_length(data) / ${POSTING_BYTES} as held,
             sum(octet_length(data) / ${POSTING_BYTES}) over (partition by term) as frequency,
             max(block) over (partition by term) as newest
           from postings where index_id = i.id and term = any(${terms})) sized) ordered
       where before < ${MOST_POSTINGS} or block = newest) as blocks
    from (select) one left join search_indexes i on i.space = ${space} and i.kind = ${kind} offset 0)`;

/** What some texts have of a query's terms. */
export interface Matches {
  /** The number of texts, whether they match or not, and of their terms. */
  size: number;
  length: number;
  postings: Postings;
  /** How many texts have each term, which may be more than `postings` lists. */
  frequencies: Map<number, number>;
}

export function matchesOf({ size, length, blocks }: IndexColumns): Matches {
  const matches: Matches = { size, length, postings: new Map(), frequencies: new Map() };
  for (const [term, frequency, block, base64] of blocks ?? []) {
    matches.postings.set(term, unpack(block, Buffer.from(base64, 'base64'), matches.postings.get(term)));
    matches.frequencies.set(term, frequency);
  }
  return matches;
}
