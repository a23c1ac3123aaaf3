import type { CollectionRow, Sql } from '@kith/store';
import { bytesOf, CANDIDATES, cosine, type Embedding, SIGNS, signsOf } from '../vectors.ts';
import { skippedPlaces } from './found.ts';
import { withHeading } from './write.ts';

/**
 * A passage is clearly near a query if its cosine is this share of the way from its collection's baseline to 1. Models
 * differ widely in the cosine of unrelated texts, so no fixed one would do.
 */
const NEAR = 0.3;

/** A collection's baseline is its passages' mean cosine with these texts. */
export const SMALL_TALK = ['ok thanks', 'nice weather today', 'haha, how are you?', 'good night, talk to you tomorrow'];

export function baselineOf(smallTalk: number[][], passages: number[][]): number {
  const stored = passages.map((vector) => Buffer.from(bytesOf(vector), 'hex'));
  const cosines = smallTalk.flatMap((vector) => stored.map((bytes) => cosine(vector, bytes)));
  return cosines.reduce((sum, each) => sum + each, 0) / cosines.length;
}

export function isNear({ baseline }: CollectionRow, toQuery: number | undefined): boolean {
  return baseline !== null && toQuery !== undefined && toQuery - baseline > NEAR * (1 - baseline);
}

/** Gives what a model should read of the passages from one place up to another, in order. */
export async function passageTexts(sql: Sql, space: string, from: number, until: number): Promise<string[]> {
  const rows = await sql.query<{ heading: string | null; text: string }>(
    'select heading, text from passages where collection_key = $1 and place >= $2 and place < $3 order by place',
    [space, from, until],
  );
  return rows.map(withHeading);
}

/** Stores the vectors of the passages from `firstPlace` on, in place of any of another model. */
export async function savePassageVectors(
  tx: Sql,
  space: string,
  model: string,
  firstPlace: number,
  vectors: number[][],
): Promise<void> {
  await tx.query(
    `insert into passage_vectors (collection_key, place, model, signs, bytes)
     select $1, $3::bigint + n - 1, $2, signs::bit(${SIGNS}), decode(bytes, 'hex')
     from unnest($4::text[], $5::text[]) with ordinality given (signs, bytes, n)
     on conflict (collection_key, place) do update set (model, signs, bytes) = ($2, excluded.signs, excluded.bytes)`,
    [space, model, firstPlace, vectors.map(signsOf), vectors.map(bytesOf)],
  );
}

// The candidates are picked from the primary key alone, which holds the signs.
const NEAREST = `select near.space, near.place, bytes from (
    select s.space, place from unnest($1::text[]) s (space),
      lateral (select ${skippedPlaces('s.space', '$4::bool')} as skipped offset 0) k,
      lateral (select place, signs from passage_vectors where collection_key = s.space and model = $2 and not place <@ skipped) v
    order by bit_count(signs # (select $3::text::bit(${SIGNS}))) limit ${CANDIDATES}) near,
  lateral (select bytes from passage_vectors where collection_key = near.space and place = near.place limit 1) whole`;

/** Gives the passages that are nearest to a query. A collection that another model has embedded gives none. */
export async function nearestPassages(
  sql: Sql,
  collections: CollectionRow[],
  { model, vector }: Embedding,
  withLore: boolean,
): Promise<{ space: string; place: number; cosine: number }[]> {
  const spaces = collections.filter(({ baselineModel }) => baselineModel === model).map(({ key }) => key);
  if (spaces.length === 0) return [];
  const rows = await sql.query<{ space: string; place: number; bytes: Uint8Array }>(NEAREST, [
    spaces,
    model,
    signsOf(vector),
    withLore,
  ]);
  return rows.flatMap(({ bytes, ...row }) =>
    bytes.length === vector.length ? { ...row, cosine: cosine(vector, bytes) } : [],
  );
}
