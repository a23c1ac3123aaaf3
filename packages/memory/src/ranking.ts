// Scores texts by BM25, from their postings alone.
import { BLOCK_PLACES, blockOf, type Posting, type Postings } from './inverted/blocks.ts';
import type { Matches } from './inverted/read.ts';

const K1 = 1.2;
const B = 0.5;

export interface Weights {
  ofTerms: Map<number, number>;
  meanLength: number;
}

const total = <T>(items: T[], amountOf: (item: T) => number): number =>
  items.reduce((sum, item) => sum + amountOf(item), 0);

/** Weighs each term by its share of the query, and by its inverse document frequency within what is searched. */
export function weigh(terms: Map<number, number>, searched: Matches[]): Weights {
  const size = total(searched, (matches) => matches.size);
  const rarity = (term: number): number => {
    const frequency = total(searched, ({ frequencies }) => frequencies.get(term) ?? 0);
    return Math.log(1 + (size - frequency + 0.5) / (frequency + 0.5));
  };
  return {
    ofTerms: new Map([...terms].map(([term, share]) => [term, share * rarity(term)])),
    meanLength: Math.max(1, total(searched, ({ length }) => length) / size || 1),
  };
}

const saturated = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

/** Places with their scores. */
export type Scored = [place: number, score: number][];

/** Scores texts that stand alone, as facts and passages do, and gives the best `most`. */
export function bestTexts(postings: Postings, { ofTerms, meanLength }: Weights, most: number): Scored {
  // Replaced documents leave gaps among the places, so each block has its own scores. One map of all is several times slower.
  const blocks: Float32Array[] = [];
  const reached: number[] = [];
  for (const [term, weight] of ofTerms)
    for (const { place, count, length } of postings.get(term) ?? []) {
      const [block, at] = [blockOf(place), place % BLOCK_PLACES];
      const scores = blocks[block] ?? new Float32Array(BLOCK_PLACES);
      blocks[block] = scores;
      if (scores[at] === 0) reached.push(place);
      scores[at] = (scores[at] as number) + weight * saturated(count, length / meanLength);
    }
  return best(reached, (place) => blocks[blockOf(place)]?.[place % BLOCK_PLACES] ?? 0, most);
}

/**
 * What a term is worth to the messages from two before its own to two after it. More of it goes forward, since an answer
 * seldom repeats the words of its question.
 */
const NEARBY = [0.25, 0.5, 1, 0.75, 0.375];
const REACH = NEARBY.length >> 1;

/** A stretch of chat that is about the query lifts its messages, up to twofold. A new one starts at each half. */
const STRETCH = 16;
const halfOf = (place: number): number => Math.floor(place / (STRETCH / 2));

function addToStretches(scores: Float32Array, postings: Posting[], weight: number): void {
  const counts = new Map<number, number>();
  for (const { place, count } of postings)
    for (let stretch = halfOf(place); stretch <= halfOf(place) + 1; stretch++)
      counts.set(stretch, (counts.get(stretch) ?? 0) + count);
  for (const [stretch, count] of counts) scores[stretch] = (scores[stretch] as number) + weight * saturated(count, 1);
}

/**
 * Scores the messages at and near the postings, of `count` places in all, and gives the best `most`. A term counts once for
 * a message, where it is worth most, so that several of the query's terms beat many repeats of one.
 */
export function bestMessages(
  postings: Postings,
  count: number,
  { ofTerms, meanLength }: Weights,
  most: number,
): Scored {
  const [scores, ofTerm] = [new Float32Array(count), new Float32Array(count)];
  const stretches = new Float32Array(halfOf(count) + 2);
  const reached: number[] = [];
  for (const [term, weight] of ofTerms) {
    const own = postings.get(term) ?? [];
    for (const posting of own) {
      const worth = weight * saturated(posting.count, posting.length / meanLength);
      for (let place = Math.max(0, posting.place - REACH); place <= posting.place + REACH && place < count; place++) {
        const gain = worth * (NEARBY[place - posting.place + REACH] as number) - (ofTerm[place] as number);
        if (gain <= 0) continue;
        if (scores[place] === 0) reached.push(place);
        ofTerm[place] = (ofTerm[place] as number) + gain;
        scores[place] = (scores[place] as number) + gain;
      }
    }
    for (const { place } of own) ofTerm.fill(0, Math.max(0, place - REACH), place + REACH + 1);
    addToStretches(stretches, own, weight);
  }
  const top = stretches.reduce((largest, score) => Math.max(largest, score), 0);
  const lift = (half: number): number => (1 + Math.max(stretches[half] ?? 0, stretches[half + 1] ?? 0) / top) / 2;
  return best(reached, (place) => (scores[place] as number) * lift(halfOf(place)), most);
}

/** Picks the places with the highest scores, best first, without sorting all. Of equal scores, the later place wins. */
function best(places: number[], scoreOf: (place: number) => number, most: number): Scored {
  const cut = (scored: Scored): Scored => scored.sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, most);
  let kept: Scored = [];
  let least = 0;
  for (const place of places) {
    const score = scoreOf(place);
    if (score < least || kept.push([place, score]) < 2 * most) continue;
    kept = cut(kept);
    least = kept.at(-1)?.[1] ?? 0;
  }
  return cut(kept);
}

/** A longer message tells more than "lol" does. This is 1 for a message of the mean length. */
export const lengthLift = (length: number, { meanLength }: Weights): number =>
  ((Math.min(length, 4 * meanLength) + 1) / (meanLength + 1)) ** 0.25;
