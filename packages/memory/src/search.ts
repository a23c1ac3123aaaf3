import type { Author, Instant } from '@kith/contracts';
import { mergeableRead, type Sql, WHOLE_TEXT } from '@kith/store';
import { FACT, type Fact, findable, type Space } from './facts.ts';
import { fused, RERANKED, reranked, type SearchModels } from './fusion.ts';
import type { Search } from './query.ts';
import { SEARCHABLE } from './skipping.ts';
import { scoreByMeaning } from './vectors.ts';
import { scoreByWords } from './words.ts';

export interface PastMessage {
  id: string;
  seq: number;
  author: Author;
  /** The message's text, followed by its attachments' descriptions. */
  text: string;
  at: Instant;
  clientId: string | null;
}

export type Hit = { score: number } & (({ kind: 'fact' } & Fact) | ({ kind: 'message' } & PastMessage));

const FACTS = mergeableRead(`${FACT} where i.id = any($1::text[]) and ${findable('$2::bigint', '$3::bool')}`);
const MESSAGES = mergeableRead(`select id, seq, author, ${WHOLE_TEXT} as text, at, client_id from messages
   where conversation_id = $1 and seq = any($2::bigint[]) and ${SEARCHABLE}`);

async function load(
  sql: Sql,
  { conversationId, now, withLore = false }: Search,
  scores: Map<string, number>,
  keys: string[],
): Promise<Hit[]> {
  const seqs = keys.filter((key) => /^\d+$/.test(key));
  const ids = keys.filter((key) => !/^\d+$/.test(key));

  const [facts, messages] = await Promise.all([
    ids.length === 0 ? [] : sql.query<Fact>(FACTS, [ids, now, withLore]),
    seqs.length === 0 ? [] : sql.query<PastMessage>(MESSAGES, [conversationId, seqs]),
  ]);
  return [
    ...facts.map((fact): Hit => ({ ...fact, kind: 'fact', score: scores.get(fact.id) ?? 0 })),
    ...messages.map((message): Hit => ({ ...message, kind: 'message', score: scores.get(String(message.seq)) ?? 0 })),
  ];
}

export interface Found {
  /** The best come first. */
  hits: Hit[];
  /** These spaces need an `index` step, or their searches grow slow. */
  unindexed: Space[];
}

/** Each way of searching ranks at least this many texts. */
const POOL = 100;

/** Searches facts and past messages by words, and with the help of the models that are given. */
export async function searchMemory(sql: Sql, search: Search, limit: number, models: SearchModels = {}): Promise<Found> {
  const [{ scores: words, unindexed }, meaning] = await Promise.all([
    scoreByWords(sql, search, Math.max(POOL, 2 * limit)),
    models.embedding?.then((query) => query && scoreByMeaning(sql, search, query)),
  ]);
  const scores = meaning ? fused(words, meaning) : words;
  const wanted = models.rerank ? Math.max(limit, RERANKED) : limit;
  // A search by meaning loads a few spare candidates, since some may have expired.
  const keys = [...scores]
    .sort(([, a], [, b]) => b - a)
    .slice(0, meaning ? wanted + 10 : wanted)
    .map(([key]) => key);
  const hits = await load(sql, search, scores, keys);
  // Rows come in the order of their random ids, so their place among the keys settles what is still a tie.
  const places = new Map(keys.map((key, place) => [key, place]));
  const placeOf = (hit: Hit): number => places.get(hit.kind === 'fact' ? hit.id : String(hit.seq)) ?? 0;
  hits.sort((a, b) => b.score - a.score || b.at - a.at || placeOf(a) - placeOf(b));
  return { hits: (await reranked(hits, ({ text }) => text, models)).slice(0, limit), unindexed };
}
