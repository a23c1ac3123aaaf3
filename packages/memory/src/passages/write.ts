// Stores passages with their postings, and removes them. A collection's key is the name of its space.
import type { Lore } from '@kith/contracts';
import type { Sql } from '@kith/store';
import type { Indexed } from '../inverted/blocks.ts';
import { addPostings, lockIndexes, removePostings } from '../inverted/write.ts';
import { loreTerms } from '../lore-terms.ts';
import { termOf, wordsOf } from '../terms.ts';

export interface NewPassage {
  text: string;
  heading: string | null;
  page: number | null;
  lore: Lore | null;
  constant: boolean;
  terms: number[];
}

/** Gives what a search or a model reads of a passage: its heading, and then its text. */
export const withHeading = ({ heading, text }: Pick<NewPassage, 'heading' | 'text'>): string =>
  heading ? `${heading}\n${text}` : text;

/** An entry's keys count among its words, so that an operator finds it by them. */
export function passageTerms(passage: Omit<NewPassage, 'terms'>, locale: string): number[] {
  return wordsOf([withHeading(passage), ...(passage.lore?.keys ?? [])].join('\n'), locale).map(termOf);
}

const indexed = (place: number, terms: number[]): Indexed => ({ place, terms, length: terms.length });

/** Sets `count` places aside that follow each other and were never used, and gives the first. */
export async function reservePlaces(tx: Sql, space: string, count: number): Promise<number> {
  await lockIndexes(tx, space);
  const [index] = await tx.query(
    `insert into search_indexes (space, kind, collection_key, next_place) values ($1, 'passages', $1, $2)
     on conflict (space, kind) do update set next_place = search_indexes.next_place + $2 returning next_place`,
    [space, count],
  );
  return (index as { nextPlace: number }).nextPlace - count;
}

const INDEX_ID = "select id from search_indexes where space = $1 and kind = 'passages'";

/** Locks a collection's index, which `reservePlaces` has made, and gives its id. */
async function lockIndex(tx: Sql, space: string): Promise<number> {
  const [, [index]] = await Promise.all([lockIndexes(tx, space), tx.query(INDEX_ID, [space])]);
  return (index as { id: number }).id;
}

/** Stores passages of one version at reserved places, from `firstPlace` on. */
export async function addPassages(
  tx: Sql,
  space: string,
  versionKey: string,
  firstPlace: number,
  passages: NewPassage[],
): Promise<void> {
  const indexId = await lockIndex(tx, space);
  const rows = passages.map((passage, at) => {
    const constant = passage.constant && !passage.lore?.disabled;
    return { ...passage, place: firstPlace + at, constant, keys: constant ? [] : loreTerms(passage.lore) };
  });
  await tx.query(
    `with given as (
       select * from json_to_recordset($3::json)
         as given (place bigint, heading text, page integer, text text, terms integer[], lore jsonb, constant boolean, keys integer[])),
     keyed as (insert into passage_keys (collection_key, term, place) select $1, unnest(keys), place from given)
     insert into passages (collection_key, version_key, place, heading, page, text, terms, lore, constant)
     select $1, $2, place, heading, page, text, terms, lore, constant from given`,
    [space, versionKey, JSON.stringify(rows)],
  );
  await addPostings(
    tx,
    indexId,
    rows.map(({ place, terms }) => indexed(place, terms)),
  );
}

/** Removes the passages from one place up to another, with their postings and vectors. */
export async function removePassages(tx: Sql, space: string, from: number, until: number): Promise<void> {
  const indexId = await lockIndex(tx, space);
  const gone = await tx.query<{ place: number; terms: number[] }>(
    'delete from passages where collection_key = $1 and place >= $2 and place < $3 returning place, terms',
    [space, from, until],
  );
  await removePostings(
    tx,
    indexId,
    gone.map(({ place, terms }) => indexed(place, terms)),
  );
}

/** Each pair is a table of a collection's, and how many of its rows are deleted in a few tens of milliseconds. */
const DISCARDED = [
  [`postings where index_id = (${INDEX_ID})`, 5000],
  ['passages where collection_key = $1', 1000],
] as const;

/**
 * Deletes one batch of a deleted collection's postings or passages, and tells whether there was any. Nothing searches
 * that index any more, so its rows go whole.
 */
export async function discardPassages(tx: Sql, space: string): Promise<boolean> {
  await lockIndexes(tx, space);
  for (const [rows, most] of DISCARDED) {
    const text = `with gone as (delete from ${rows} and ctid = any(array(select ctid from ${rows} limit ${most})) returning 1)
      select from gone limit 1`;
    if ((await tx.query(text, [space])).length > 0) return true;
  }
  return false;
}
