import { type Instant, LIMITS } from '@kith/contracts';
import { type Sql, WHOLE_TEXT } from '@kith/store';
import { CANDIDATE, type Candidate } from './candidates.ts';
import { findable, type Space } from './facts.ts';
import type { Kind } from './inverted/fill.ts';
import type { Search } from './query.ts';
import { SEARCHABLE, skippedKeys } from './skipping.ts';

// Each vector is stored twice: as 512 signs, which Postgres compares by itself to pick candidates, and as one byte a
// dimension, which ranks them. Neither needs an extension or a cache. Changing either form needs a migration.

export const SIGNS = 512;
export const CANDIDATES = 100;

/**
 * Gives a vector's signs after a fixed random rotation, which makes them reflect angles for sparse and off-centre
 * vectors too.
 */
export function signsOf(vector: number[]): string {
  const size = Math.max(SIGNS, 2 ** Math.ceil(Math.log2(vector.length)));
  const values = new Float64Array(size);
  values.set(vector);
  let state = 1;
  for (let round = 0; round < 2; round++) {
    for (let at = 0; at < size; at++) {
      state = (state * 48_271) % 2_147_483_647;
      if (state & 1024) values[at] = -(values[at] as number);
    }
    // A Walsh-Hadamard transform, in place.
    for (let half = 1; half < size; half *= 2) {
      for (let at = 0; at < size; at++) {
        if (at & half) continue;
        const [low, high] = [values[at] as number, values[at + half] as number];
        values[at] = low + high;
        values[at + half] = low - high;
      }
    }
  }
  return Array.from(values.subarray(0, SIGNS), (value) => (value > 0 ? '1' : '0')).join('');
}

export function bytesOf(vector: number[]): string {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Buffer.from(Int8Array.from(vector, (value) => Math.round(127 * (value / largest))).buffer).toString('hex');
}

export function cosine(query: number[], bytes: Uint8Array): number {
  const stored = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  let [product, own, other] = [0, 0, 0];
  for (let at = 0; at < stored.length; at++) {
    const [a, b] = [query[at] as number, stored[at] as number];
    product += a * b;
    own += a * a;
    other += b * b;
  }
  return product / Math.sqrt(own * other) || 0;
}

export interface Embedding {
  /** Vectors of different models are never compared. */
  model: string;
  vector: number[];
}

export interface Unembedded {
  /** A fact's id, or a message's `seq`. */
  key: string;
  messageId: string | null;
  text: string;
}

/** Stores vectors. A fact or message that was edited, replaced, deleted or forgotten during the model call gets none. */
export async function saveVectors(
  tx: Sql,
  space: Space,
  model: string,
  items: Unembedded[],
  vectors: number[][],
): Promise<void> {
  await tx.query(
    `insert into vectors (space, model, key, fact_id, message_id, signs, bytes)
     select $1, $2, key, case when message_id is null then key end, message_id, signs::bit(${SIGNS}), decode(bytes, 'hex')
     from unnest($3::text[], $4::text[], $5::text[], $6::text[], $7::text[]) given (key, message_id, signs, bytes, embedded)
     where exists (select from facts where id = key and left(statement, ${LIMITS.text}) = embedded
         and space_id = (select id from spaces where normalized_name = $1) for share)
       or exists (select from messages where id = message_id and not hidden and ${WHOLE_TEXT} = embedded for share)
     on conflict (space, key) do update set (model, signs, bytes) = ($2, excluded.signs, excluded.bytes)`,
    [
      space,
      model,
      items.map(({ key }) => key),
      items.map(({ messageId }) => messageId),
      vectors.map(signsOf),
      vectors.map(bytesOf),
      items.map(({ text }) => text),
    ],
  );
}

interface Stored {
  key: string;
  bytes: Uint8Array;
}

const cosinesOf = (vector: number[], candidates: Stored[]): [string, number][] =>
  candidates
    .filter(({ bytes }) => bytes.length === vector.length)
    .map(({ key, bytes }) => [key, cosine(vector, bytes)]);

/** A message or a fact that is near a query in meaning. */
export interface Near extends Candidate {
  kind: Kind;
  cosine: number;
}

/** Finds the nearest texts that a search may give. */
export async function nearestTexts(sql: Sql, search: Search, { model, vector }: Embedding): Promise<Near[]> {
  const { spaces, conversationId, now, withLore = false } = search;
  const skipped = await skippedKeys(sql, search);
  // The scan does as little as it can for each row. Without its subquery, the query's signs would be parsed for each.
  const rows = await sql.query<Omit<Near, 'cosine'> & Stored>(
    `select key, bytes, t.* from (
       select key, bytes, fact_id, message_id, bit_count(signs # (select $4::text::bit(${SIGNS}))) as distance from vectors
       where space = any($1) and model = $2 and ($3 or message_id is null)
       order by distance limit ${CANDIDATES} + cardinality($5::text[])) nearest,
       lateral (select 'messages' as kind, ${CANDIDATE.messages} from messages where id = message_id and ${SEARCHABLE}
         union all select 'facts', ${CANDIDATE.facts} from fact_index where id = fact_id and ${findable('$6::bigint', '$7::bool')}
         limit 1) t
     where key <> all($5::text[]) order by distance limit ${CANDIDATES}`,
    [spaces, model, conversationId !== null, signsOf(vector), skipped, now, withLore],
  );
  return rows.flatMap(({ bytes, ...row }) =>
    bytes.length === vector.length ? { ...row, cosine: cosine(vector, bytes) } : [],
  );
}

/** This many facts are ranked by their cosine with each of several texts. */
const CANDIDATES_FOR_EACH = 10;

/**
 * Gives the ids of a space's current facts that are nearest to these vectors. Each vector's nearest fact comes before any
 * vector's second nearest, and so on. Lore is left out.
 */
export async function nearestFactIds(
  sql: Sql,
  space: Space,
  now: Instant,
  { model, vectors }: { model: string; vectors: number[][] },
): Promise<string[]> {
  const rows = await sql.query<Stored & { place: number }>(
    `with current as materialized (
       select key, signs from fact_index i join vectors v on v.fact_id = i.id
       where i.space = $1 and model = $2 and superseded_by is null and ${findable('$3::bigint', 'false')})
     select place - 1 as place, key, (select bytes from vectors where space = $1 and key = nearest.key) as bytes
     from unnest($4::text[]::bit(${SIGNS})[]) with ordinality given (signs, place),
       lateral (select key from current order by bit_count(current.signs # given.signs) limit ${CANDIDATES_FOR_EACH}) nearest`,
    [space, model, now, vectors.map(signsOf)],
  );
  const ranked = vectors.flatMap((vector, place) =>
    cosinesOf(
      vector,
      rows.filter((row) => row.place === place),
    )
      .sort(([, a], [, b]) => b - a)
      .map(([id, score], rank) => ({ id, score, rank })),
  );
  return [...new Set(ranked.sort((a, b) => a.rank - b.rank || b.score - a.score).map(({ id }) => id))];
}
