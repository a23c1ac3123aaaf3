// Joins what the words and the optional models make of a query. Memories and passages are ranked alike.
import type { Embedding } from './vectors.ts';

/** The models that may help a search. Each gives null if it fails or is slow, and the search goes on without it. */
export interface SearchModels {
  embedding?: Promise<Embedding | null> | undefined;
  /** Scores each text as an answer to the query. Only the order of the scores means anything. */
  rerank?: ((texts: string[]) => Promise<number[] | null>) | undefined;
}

const largest = (values: Iterable<number>): number => [...values].reduce((most, value) => Math.max(most, value), 0);

/**
 * Adds up the scores by words and by meaning, each scaled to its own best. Meaning counts only above the median
 * candidate, since models differ in their lowest cosine. `lifts` multiplies what it counts.
 */
export function fused<Key>(
  words: Map<Key, number>,
  meaning: Map<Key, number>,
  lifts?: Map<Key, number>,
): Map<Key, number> {
  const cosines = [...meaning.values()].sort((a, b) => a - b);
  const floor = cosines.length > 2 ? Math.max(0, cosines[(cosines.length - 1) >> 1] as number) : 0;
  const [bestWords, bestMeaning] = [largest(words.values()), largest(cosines)];
  const scores = new Map([...words].map(([key, score]) => [key, score / bestWords]));
  for (const [key, cosine] of meaning) {
    const share =
      cosine > floor ? (cosine - floor) / (bestMeaning - floor) : Number(cosine === bestMeaning && cosine > 0);
    if (share > 0) scores.set(key, (scores.get(key) ?? 0) + share * (lifts?.get(key) ?? 1));
  }
  return scores;
}

/** The `rerank` model is shown this many of the best hits. */
export const RERANKED = 30;

/** Orders hits, which come best first, again by the `rerank` model's view of the first `RERANKED`. */
export async function reranked<Hit extends { score: number }>(
  hits: Hit[],
  textsOf: (hits: Hit[]) => string[] | Promise<string[]>,
  { rerank }: SearchModels,
): Promise<Hit[]> {
  const shown = hits.slice(0, RERANKED);
  const verdicts = shown.length > 1 && (await rerank?.(await textsOf(shown)));
  if (!verdicts) return hits;
  const order = [...verdicts.keys()].sort((a, b) => (verdicts[b] as number) - (verdicts[a] as number));
  return hits
    .map((hit, place) => ({
      ...hit,
      score: 1 / (10 + place) + (place < RERANKED ? 1 / (10 + order.indexOf(place)) : 0),
    }))
    .sort((a, b) => b.score - a.score);
}
