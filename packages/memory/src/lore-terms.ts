// Narrows entries of lore in SQL, so that the rule in core runs on only a few. The owner of the entries keeps a table
// with a row for each of an entry's `loreTerms`, whose primary key is its space, the term and the entry's id.
import { type Lore, patternIn } from '@kith/contracts';
import { anchorOfKey, type Scan } from '@kith/core';
import { termOf } from './terms.ts';

/** A pattern, or a key of punctuation alone, is tried in every turn. Its term is the highest, so those come last. */
const ALWAYS = 2 ** 31 - 1;

/** A look-up reads this many rows of terms. If it gets them all, there may be entries that it missed. */
export const LORE_ROWS = 300;

/** Gives the terms under which an entry is looked up. One that is disabled has none. */
export function loreTerms(lore: Lore | null | undefined): number[] {
  if (!lore || lore.disabled) return [];
  const anchors = lore.keys.map((key) => (patternIn(key) ? undefined : anchorOfKey(key)));
  return [...new Set(anchors.map((anchor) => (anchor === undefined ? ALWAYS : termOf(anchor))))];
}

/** Gives the terms of the latest messages. Every entry that fires on them has one of these. */
export const scanTerms = ({ anchors }: Scan): number[] => [...anchors.map(termOf), ALWAYS];

/**
 * Gives a subquery for the entries that may fire, with the columns `id` and `rows`, which is how many rows of terms were
 * read. `id` names the table's column for an entry, `where` picks the spaces, and `terms` is the parameter for `scanTerms`.
 */
export const mayFire = (table: string, id: string, where: string, terms: string): string =>
  `(select distinct id, count(*) over () as rows from (
     select ${id} as id from ${table} where ${where} and term = any(${terms}::int[]) order by term, ${id} limit ${LORE_ROWS}) found)`;

/**
 * Gives the term under which a search term of lore is stored. Lore has terms of its own, so that a turn's search neither
 * reads it nor loses plain facts among it.
 */
export const asLoreTerm = (term: number): number => ~term;
