import { type Sql, WHOLE_TEXT } from '@kith/store';
import type { Space } from './facts.ts';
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

export function unembedded(
  sql: Sql,
  space: Space,
  model: string,
  { withMessages, limit }: { withMessages: boolean; limit: number },
): Promise<Unembedded[]> {
  return sql.query(
    `select * from (
       select id as key, null as message_id, statement as text from fact_index join facts using (id) where space = $1 and lore is null
       union all select seq::text, id, ${WHOLE_TEXT} from messages where $3 and conversation_id = $1 and ${SEARCHABLE}
         and (text ~ '\\S' or attachments @? '$[*].description ? (@ like_regex "[^ ]")')) own
     where not exists (select from vectors v where space = $1 and v.key = own.key and model = $2) limit $4`,
    [space, model, withMessages, limit],
  );
}

/** Stores vectors. A fact or message that was edited, deleted or forgotten during the model call gets none. */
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
     where exists (select from facts where id = key and statement = embedded for share)
       or exists (select from messages where id = message_id and not hidden for share)
     on conflict (space, key) do update set (model, signs, bytes) = ($2, excluded.signs, excluded.bytes)`,
    [
      space,
      model,
      items.map(({ key }) => key),
      items.map(({ messageId }) => messageId),
      vectors.map(signsOf),
      vectors.map(bytesOf),
      items.map(({ messageId, text }) => (messageId === null ? text : null)),
    ],
  );
}

/** Scores the nearest candidates by their cosine with the query, by key. */
export async function scoreByMeaning(
  sql: Sql,
  search: Search,
  { model, vector }: Embedding,
): Promise<Map<string, number>> {
  const rows = await sql.query<{ key: string; bytes: Uint8Array }>(
    `select key, bytes from vectors where space = any($1) and model = $2 and ($3 or message_id is null) and key <> all($5::text[])
     order by bit_count(signs # $4::text::bit(${SIGNS})) limit ${CANDIDATES}`,
    [search.spaces, model, search.conversationId !== null, signsOf(vector), await skippedKeys(sql, search)],
  );
  return new Map(
    rows.filter(({ bytes }) => bytes.length === vector.length).map(({ key, bytes }) => [key, cosine(vector, bytes)]),
  );
}
