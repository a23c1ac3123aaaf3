import { HOUR, type Instant } from '@kith/contracts';

/** A fact or a message that has some of the query's terms. */
export interface Match {
  length: number;
  /** The query's terms that it has, with repeats. */
  terms: number[];
}

export interface MessageMatch extends Match {
  /** Its place among the conversation's searchable messages. */
  place: number;
  at: Instant;
}

export interface Corpus {
  size: number;
  meanLength: number;
}

const K1 = 1.2;
const B = 0.5;

/** How much of a message's score goes to those one and two places away: an answer seldom repeats its question's words. */
const NEIGHBOURS = [0.3, 0.15];

/** Messages this close together are one sitting, and a sitting that is about the query lifts all of its messages. */
const SITTING_GAP = 2 * HOUR;
const SITTING_LIFT = 1;

export type Weights = Map<number, number>;

function counted(terms: number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** Weighs each term by its inverse document frequency, counted only within this conversation and its persona. */
export function weigh(matches: Match[], { size }: Corpus): Weights {
  const frequencies = counted(matches.flatMap(({ terms }) => (terms.length === 1 ? terms : [...new Set(terms)])));
  return new Map(
    [...frequencies].map(([term, frequency]) => [term, Math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))]),
  );
}

export function bm25(terms: number[], relativeLength: number, weights: Weights): number {
  let score = 0;
  for (const [term, count] of terms.length === 1 ? [[terms[0] as number, 1] as const] : counted(terms))
    score += ((weights.get(term) ?? 0) * count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
  return score;
}

function sittingsOf(matches: MessageMatch[]): MessageMatch[][] {
  const sittings: MessageMatch[][] = [];
  for (const [index, match] of matches.entries()) {
    if (Math.abs(match.at - (matches[index - 1]?.at ?? -Infinity)) > SITTING_GAP) sittings.push([]);
    sittings.at(-1)?.push(match);
  }
  return sittings;
}

/** Scores each of `count` places by the matches there and nearby. The matches must be in order of place. */
export function rankMessages(matches: MessageMatch[], count: number, corpus: Corpus, weights: Weights): Float64Array {
  const sittings = sittingsOf(matches).map((members) => ({
    members,
    score: bm25(
      members.flatMap(({ terms }) => terms),
      1,
      weights,
    ),
  }));
  const best = sittings.reduce((most, { score }) => Math.max(most, score), 0);
  const scores = new Float64Array(count);
  const add = (place: number, score: number): void => {
    if (place >= 0 && place < count) scores[place] = (scores[place] as number) + score;
  };
  for (const sitting of sittings) {
    const lift = (1 + (SITTING_LIFT * sitting.score) / best) / (1 + SITTING_LIFT);
    for (const { place, terms, length } of sitting.members) {
      const score = bm25(terms, length / corpus.meanLength, weights) * lift;
      add(place, score);
      for (const [distance, share] of NEIGHBOURS.entries())
        for (const side of [-1, 1]) add(place + side * (distance + 1), score * share);
    }
  }
  return scores;
}
