import { isInRoom, type Sql } from '@kith/store';
import { type Candidate, candidatesAt, readSources, type Source } from './candidates.ts';
import type { Space } from './facts.ts';
import type { Kind } from './inverted/fill.ts';
import { asLoreTerm } from './lore-terms.ts';
import { type MatchesOfPeople, scanPeople } from './people.ts';
import { readQuery, type Search, type Wanted } from './query.ts';
import { bestMessages, bestTexts, lengthLift, type Scored, type Weights, weigh } from './ranking.ts';

/** A fact ranks above a message that matches equally well, since it sums up messages. A superseded fact ranks below. */
const FACT_LIFT = 1.5;
const PAST_LIFT = 0.5;
/** A query that names one side is most often about what that side said. */
const SPEAKER_LIFT = 1.6;

function bestPlaces(source: Source, search: Search, weights: Weights, limit: number): Scored {
  const { kind, postings, firstScanned, scanned } = source;
  if (kind === 'facts') return bestTexts(postings, weights, limit);
  // The messages that are skipped may be among the best.
  const skipped = Math.max(search.skipAlways ?? 0, search.skipWithin?.count ?? 0);
  return bestMessages(postings, firstScanned + scanned.length, weights, limit + skipped);
}

/** Gives those of the places whose own text has a term of the query. The others are only near such a text. */
function withOwnTerm({ postings }: Source, places: number[]): Set<number> {
  const [asked, found] = [new Set(places), new Set<number>()];
  for (const list of postings.values()) for (const { place } of list) if (asked.has(place)) found.add(place);
  return found;
}

/** Says how much more a text counts for what it is, whatever it matches. `narrow` may limit what its length does. */
export type Lift = (kind: Kind, candidate: Candidate, narrow?: (byLength: number) => number) => number;

const liftFor =
  ({ speaker }: Wanted, weights: Weights): Lift =>
  (kind, { isMarked, length }, narrow = (byLength) => byLength) => {
    if (kind === 'facts') return isMarked ? PAST_LIFT : FACT_LIFT;
    const isOther = speaker !== null && speaker !== (isMarked ? 'user' : 'persona');
    return narrow(lengthLift(length, weights)) / (isOther ? SPEAKER_LIFT : 1);
  };

/** Adds the scores of the search's `people`. A line of the searched room has the key that the room's index gave it. */
function addPeople(
  scores: Map<string, number>,
  search: Search,
  { texts }: MatchesOfPeople,
  ranked: Scored,
  { lift, messages }: { lift: Lift; messages: Source | undefined },
): void {
  const isHere = search.people?.roomKeys.some((key) => search.spaces.includes(key));
  for (const [place, score] of ranked) {
    const text = texts[place];
    const index = isHere && text?.kind === 'messages' ? messages : undefined;
    if (!text || (index && (text.at > index.lastTime || text.seq > index.lastSeq))) continue;
    const key = index ? String(text.seq) : text.id;
    const own = score * lift(text.kind, { ...text, key }, (byLength) => Math.max(1, byLength));
    scores.set(key, Math.max(own, scores.get(key) ?? 0) * (isHere ? SPEAKER_LIFT : 1));
  }
}

export interface WordScores {
  /** The scores by key: a fact's id, a message's `seq`, or the id of a message in another conversation. */
  scores: Map<string, number>;
  /** These spaces have so many texts outside their index that it should be filled. */
  unindexed: Space[];
  /** The aliases that the query names. */
  aliasIds: string[];
  lift: Lift;
}

/** Scores about `limit` of the best facts of each space, and as many messages. */
export async function scoreByWords(sql: Sql, search: Search, limit: number): Promise<WordScores> {
  const wanted = readQuery(search, search.names);
  if (search.withLore) for (const [term, share] of [...wanted.terms]) wanted.terms.set(asLoreTerm(term), share);
  // In a room, a persona is named in order to be heard, and its name says nothing of who said a thing.
  if (isInRoom(search.conversationId ?? '')) wanted.speaker = null;
  const terms = [...wanted.terms.keys()];
  const [sources, people] = await Promise.all([
    terms.length > 0 ? readSources(sql, search, terms) : [],
    scanPeople(sql, search, terms),
  ]);
  const weights = weigh(wanted.terms, [...sources, people]);
  const lift = liftFor(wanted, weights);
  const scored = sources.map(async (source) => {
    // Texts that score alike keep the order in which they were stored, so a copy of a persona recalls the same ones.
    const ranked = bestPlaces(source, search, weights, limit).sort(([a], [b]) => a - b);
    const places = ranked.map(([place]) => place);
    const candidates = await candidatesAt(sql, search, source, places);
    const matching = withOwnTerm(source, places);
    return ranked.flatMap(([place, score]): [string, number][] => {
      const candidate = candidates.get(place);
      // Length never puts a neighbour above the message that has the words.
      const narrow = (byLength: number): number => (matching.has(place) ? Math.max : Math.min)(1, byLength);
      return candidate ? [[candidate.key, score * lift(source.kind, candidate, narrow)]] : [];
    });
  });
  const scores = new Map((await Promise.all(scored)).flat());
  const messages = sources.find(({ kind }) => kind === 'messages');
  addPeople(scores, search, people, bestTexts(people.postings, weights, limit), { lift, messages });
  return {
    scores,
    unindexed: [...new Set(sources.filter(({ isBehind }) => isBehind).map(({ space }) => space))],
    aliasIds: sources.flatMap(({ aliasIds }) => aliasIds),
    lift,
  };
}
