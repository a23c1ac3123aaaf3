import type { Sql } from '@kith/store';
import { type Candidate, candidatesAt, readSources, type Source } from './candidates.ts';
import type { Space } from './facts.ts';
import { asLoreTerm } from './lore-terms.ts';
import { readQuery, type Search, type Wanted } from './query.ts';
import { best, bestMessages, lengthLift, type Scored, scoreTexts, type Weights, weigh } from './ranking.ts';

/** A fact ranks above a message that matches equally well, since it sums up messages. A superseded fact ranks below. */
const FACT_LIFT = 1.5;
const PAST_LIFT = 0.5;
/** A query that names one side is most often about what that side said. */
const SPEAKER_LIFT = 1.6;

function bestPlaces(source: Source, search: Search, weights: Weights, limit: number): Scored {
  const { kind, postings, firstScanned, scanned } = source;
  if (kind === 'messages') {
    // The messages that are skipped may be among the best.
    const skipped = Math.max(search.skipAlways ?? 0, search.skipWithin?.count ?? 0);
    return bestMessages(postings, firstScanned + scanned.length, weights, limit + skipped);
  }
  const scores = scoreTexts(postings, weights);
  // Facts that score alike keep the order in which they were stored, so a copy of a persona recalls the same ones.
  return best(scores.keys(), (place) => scores.get(place) as number, limit).sort(([a], [b]) => a - b);
}

function liftOf({ kind }: Source, { isMarked, length }: Candidate, { speaker }: Wanted, weights: Weights): number {
  if (kind === 'facts') return isMarked ? PAST_LIFT : FACT_LIFT;
  const isOther = speaker !== null && speaker !== (isMarked ? 'user' : 'persona');
  return lengthLift(length, weights) / (isOther ? SPEAKER_LIFT : 1);
}

export interface WordScores {
  /** The scores by key: a fact's id, or a message's `seq`. */
  scores: Map<string, number>;
  /** These spaces have so many texts outside their index that it should be filled. */
  unindexed: Space[];
}

/** Scores about `limit` of the best facts of each space, and as many messages. */
export async function scoreByWords(sql: Sql, search: Search, limit: number): Promise<WordScores> {
  const wanted = readQuery(search, search.names);
  if (search.withLore) for (const [term, share] of [...wanted.terms]) wanted.terms.set(asLoreTerm(term), share);
  const sources = wanted.terms.size > 0 ? await readSources(sql, search, [...wanted.terms.keys()]) : [];
  const weights = weigh(wanted.terms, sources);
  const scored = sources.map(async (source) => {
    const ranked = bestPlaces(source, search, weights, limit);
    const places = ranked.map(([place]) => place);
    const candidates = await candidatesAt(sql, search, source, places);
    return ranked.flatMap(([place, score]): [string, number][] => {
      const candidate = candidates.get(place);
      return candidate ? [[candidate.key, score * liftOf(source, candidate, wanted, weights)]] : [];
    });
  });
  return {
    scores: new Map((await Promise.all(scored)).flat()),
    unindexed: [...new Set(sources.filter(({ isBehind }) => isBehind).map(({ space }) => space))],
  };
}
