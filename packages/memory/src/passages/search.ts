import type { CollectionRow, Sql } from '@kith/store';
import { fused, RERANKED, reranked, type SearchModels } from '../fusion.ts';
import { type IndexColumns, indexWith, type Matches, matchesOf } from '../inverted/read.ts';
import { readQuery, type Search } from '../query.ts';
import { bestTexts, weigh } from '../ranking.ts';
import { IN_USE, PASSAGE_COLUMNS, passageAt, type StoredPassage, skippedPlaces } from './found.ts';
import { matcherFor } from './matching.ts';
import { isNear, nearestPassages } from './vectors.ts';
import { withHeading } from './write.ts';

export interface PassageSearch extends Pick<Search, 'query' | 'context'>, Partial<Pick<Search, 'names'>> {
  collections: CollectionRow[];
  /**
   * `related` ranks all that has a word of the query or is near it, and `everything` finds lore too. `matches` keeps only
   * what the query is really about.
   */
  finds: 'everything' | 'related' | 'matches';
}

export interface PassageHit extends StoredPassage {
  score: number;
}

/** Each way of searching ranks at least this many passages of a collection. */
const POOL = 100;

/** A search starts again this many times if a document is replaced or deleted between its queries. */
const RETRIES = 2;

const POSTINGS = `select i.*,
    (select json_agg(json_build_array(lower(r), upper(r)) order by r) from unnest(${skippedPlaces('s.space', '$3::bool')}) r) as skipped
  from unnest($1::text[]) with ordinality s (space, n), lateral ${indexWith('s.space', "'passages'", '$2::int[]')} i order by n`;

const PASSAGES = `select ${PASSAGE_COLUMNS}, array(select term from unnest(p.terms) term where term = any($3::int[])) as terms
  from unnest($1::text[], $2::bigint[]) given (space, place),
  ${passageAt('given.space', 'given.place')}, ${IN_USE}`;

type Range = [from: number, until: number];

/** `ranges` are in order, and do not overlap. */
function isWithin(ranges: Range[], place: number): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const [from, until] = ranges[middle] as Range;
    if (place < from) high = middle;
    else if (place >= until) low = middle + 1;
    else return true;
  }
  return false;
}

/** Gives an index's matches as if the skipped places were not in it. */
function without(matches: Matches, skipped: Range[] | null): Matches {
  if (!skipped) return matches;
  const size = skipped.reduce((left, [from, until]) => left - (until - from), matches.size);
  const kept: Matches = {
    size,
    length: (matches.length * size) / matches.size,
    postings: new Map(),
    frequencies: new Map(),
  };
  for (const [term, all] of matches.postings) {
    const own = all.filter(({ place }) => !isWithin(skipped, place));
    kept.postings.set(term, own);
    // Postings that were not read may be of skipped places too.
    kept.frequencies.set(term, Math.min(size, (matches.frequencies.get(term) ?? 0) - (all.length - own.length)));
  }
  return kept;
}

const keyOf = (space: string, place: number): string => `${space} ${place}`;

/** Gives the best passages, and says whether all of them were still in use when they were read. */
async function searchOnce(
  sql: Sql,
  search: PassageSearch,
  most: number,
  { embedding }: SearchModels,
): Promise<{ hits: PassageHit[]; isWhole: boolean }> {
  const { collections, names, finds } = search;
  const withLore = finds === 'everything';
  const queryIn = (locale: string): Parameters<typeof readQuery>[0] => ({
    ...search,
    language: { locale, timezone: 'UTC' },
  });
  const locales = [...new Set(collections.map(({ locale }) => locale))];
  const terms = new Map(
    locales.flatMap((locale) => [...readQuery(queryIn(locale), names).terms]).sort((a, b) => a[1] - b[1]),
  );

  const [indexes, nearest] = await Promise.all([
    sql.query<IndexColumns & { skipped: Range[] | null }>(POSTINGS, [
      collections.map(({ key }) => key),
      [...terms.keys()],
      withLore,
    ]),
    embedding?.then((query) => query && nearestPassages(sql, collections, query, withLore)),
  ]);
  const searched = indexes.map((index) => without(matchesOf(index), index.skipped));
  const weights = weigh(terms, searched);
  const words = new Map(
    collections.flatMap(({ key }, at) => {
      const top = bestTexts((searched[at] as Matches).postings, weights, Math.max(POOL, most));
      return top.map(([place, score]) => [keyOf(key, place), score] as const);
    }),
  );
  const meaning = new Map(nearest?.map(({ space, place, cosine }) => [keyOf(space, place), cosine]));
  const scores = meaning.size > 0 ? fused(words, meaning) : words;
  const keys = [...scores].sort(([, a], [, b]) => b - a).slice(0, most);
  if (keys.length === 0) return { hits: [], isWhole: true };

  const parts = keys.map(([key]) => key.split(' '));
  const rows = await sql.query<StoredPassage & { terms: number[] }>(PASSAGES, [
    parts.map(([space]) => space),
    parts.map(([, place]) => place),
    [...terms.keys()],
  ]);
  const tests = new Map(
    collections.map((collection, at) => {
      const hasWords =
        finds === 'matches' ? matcherFor(queryIn(collection.locale), terms, searched[at] as Matches) : () => true;
      const passes = (row: (typeof rows)[number]): boolean =>
        hasWords(row) || isNear(collection, meaning.get(keyOf(row.space, row.place)));
      return [collection.key, passes];
    }),
  );
  const hits = rows
    .filter((row) => tests.get(row.space)?.(row))
    .map(({ terms: _, ...row }) => ({ ...row, score: scores.get(keyOf(row.space, row.place)) ?? 0 }))
    .sort((a, b) => b.score - a.score || a.place - b.place);
  return { hits, isWhole: rows.length === keys.length };
}

/** Searches collections by words, and with the help of the models that are given. It sees each document in one version. */
export async function searchPassages(
  sql: Sql,
  search: PassageSearch,
  limit: number,
  models: SearchModels = {},
): Promise<PassageHit[]> {
  const most = models.rerank || search.finds === 'matches' ? Math.max(limit, RERANKED) : limit;
  for (let retries = 0; ; retries++) {
    const { hits, isWhole } = await searchOnce(sql, search, most, models);
    if (isWhole || retries === RETRIES)
      return (await reranked(hits, (shown) => shown.map(withHeading), models)).slice(0, limit);
  }
}
