import type { Author, Instant } from '@kith/contracts';
import { mergeableRead, type Sql, WHOLE_TEXT } from '@kith/store';
import type { Fact, Space, Subject } from './facts.ts';
import { fused, RERANKED, reranked, type SearchModels } from './fusion.ts';
import { inContext } from './in-context.ts';
import { factsAndLinks, firstHits, type Leads, leadingFacts, withLinked } from './links.ts';
import type { Search } from './query.ts';
import { SEARCHABLE } from './skipping.ts';
import { type Near, nearestTexts } from './vectors.ts';
import { type Lift, scoreByWords } from './words.ts';

export interface PastMessage extends Subject {
  id: string;
  conversationId: string;
  speakerName: string | null;
  seq: number;
  author: Author;
  /** The message's text, followed by its attachments' descriptions. */
  text: string;
  at: Instant;
  clientId: string | null;
}

export type Hit = {
  score: number;
  /** The place of a fact among those that topics led to. */
  link?: number | null;
} & (({ kind: 'fact' } & Fact) | ({ kind: 'message' } & PastMessage));

/** Selects rows of `PastMessage`. */
export const PAST_MESSAGE = `select id, conversation_id, seq, author, ${WHOLE_TEXT} as text, at, client_id,
  user_id, persona_id, speaker_name from messages`;

const MESSAGES = mergeableRead(
  `${PAST_MESSAGE} where conversation_id = $1 and seq = any($2::bigint[]) and ${SEARCHABLE}`,
);
const ROOM_LINES = `${PAST_MESSAGE} where id = any($1) and user_id = any($2) and conversation_id = any($3) and ${SEARCHABLE}`;

const isSeq = (key: string): boolean => /^\d+$/.test(key);
const isMessageId = (key: string): boolean => key.startsWith('msg_');
const isFactId = (key: string): boolean => !isSeq(key) && !isMessageId(key);

const keyOf = (hit: Hit, { conversationId }: Search): string =>
  hit.kind === 'message' && hit.conversationId === conversationId ? String(hit.seq) : hit.id;

/** Reads the texts of these keys, and the facts that the leads link to. */
async function load(
  sql: Sql,
  search: Search,
  scores: Map<string, number>,
  keys: string[],
  leads: Leads,
): Promise<Hit[]> {
  const [seqs, lineIds] = [keys.filter(isSeq), keys.filter(isMessageId)];

  const [facts, ...messages] = await Promise.all([
    // An IdentityDB client chooses the ids of its facts, so one may look like a message's.
    factsAndLinks(
      sql,
      search,
      keys.filter((key) => !isSeq(key)),
      leads,
    ),
    lineIds.length === 0 || !search.people
      ? []
      : sql.query<PastMessage>(ROOM_LINES, [lineIds, search.people.userIds, search.people.roomKeys]),
    seqs.length === 0 ? [] : sql.query<PastMessage>(MESSAGES, [search.conversationId, seqs]),
  ]);
  const hits = [
    ...facts
      .filter(({ origin }) => !search.withoutSlept || origin !== 'sleep')
      .map((fact): Hit => Object.assign(fact, { kind: 'fact' as const, score: 0 })),
    ...messages.flat().map((message): Hit => Object.assign(message, { kind: 'message' as const, score: 0 })),
  ];
  for (const hit of hits) hit.score = scores.get(keyOf(hit, search)) ?? 0;
  return hits;
}

export interface Found {
  /** The best come first. */
  hits: Hit[];
  /** These spaces need an `index` step, or their searches grow slow. */
  unindexed: Space[];
}

function withMeaning(words: Map<string, number>, near: Near[], lift: Lift): Map<string, number> {
  const byKey = (amountOf: (text: Near) => number): Map<string, number> =>
    new Map(near.map((text) => [text.key, amountOf(text)]));
  return fused(
    words,
    byKey(({ cosine }) => cosine),
    byKey((text) => lift(text.kind, text)),
  );
}

/** Each way of searching ranks at least this many texts. */
const POOL = 100;

/** Searches facts and past messages by words, and with the help of the models that are given. */
export async function searchMemory(sql: Sql, search: Search, limit: number, models: SearchModels = {}): Promise<Found> {
  const [{ scores: words, unindexed, aliasIds, lift }, near] = await Promise.all([
    scoreByWords(sql, search, Math.max(POOL, 2 * limit)),
    models.embedding?.then((query) => query && nearestTexts(sql, search, query)),
  ]);
  const scores = near ? withMeaning(words, near, lift) : words;
  const wanted = models.rerank ? Math.max(limit, RERANKED) : limit;
  const ranked = [...scores].sort(([, a], [, b]) => b - a);
  // Which facts sleep made is known only once they are read.
  const keys = ranked.slice(0, search.withoutSlept ? 2 * POOL : wanted).map(([key]) => key);
  const factIds = leadingFacts(
    ranked.filter(([key]) => isFactId(key)),
    ranked[0]?.[1] ?? 0,
  );
  const loaded = await load(sql, search, scores, keys, { factIds, aliasIds });
  // Rows come in the order of their random ids, so their place among the keys settles what is still a tie.
  const places = new Map(keys.map((key, place) => [key, place]));
  const placeOf = (hit: Hit): number => places.get(keyOf(hit, search)) ?? -1;
  const [hits, linked] = [loaded.filter((hit) => placeOf(hit) >= 0), loaded.filter((hit) => placeOf(hit) < 0)];
  hits.sort((a, b) => b.score - a.score || b.at - a.at || placeOf(a) - placeOf(b));
  const direct = await reranked(hits, (shown) => inContext(sql, search, shown), models);
  return { hits: firstHits(withLinked(direct, linked), limit), unindexed };
}
