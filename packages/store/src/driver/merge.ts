// Turns the calls of one round trip into statements, and hands each call its own rows.
import type { Query } from '../database/database.ts';
import type { Mergeable } from '../database/mergeable.ts';
import { type Statement, textOf } from './batch.ts';

export interface Call {
  query: Query;
  values: unknown[];
  /** The member of a shared transaction that made the call. */
  member: object | undefined;
}

/** A statement to send, and the calls that it answers. */
export interface Merged<C extends Call> extends Statement {
  calls: C[];
}

/** Each member's calls keep their order. Calls of different members may be merged, and so pass each other. */
export function merge<C extends Call>(calls: C[]): Merged<C>[] {
  const byMember = new Map<unknown, C[]>();
  for (const call of calls) byMember.get(call.member)?.push(call) ?? byMember.set(call.member, [call]);
  const merged: Merged<C>[] = [];
  for (let lines = [...byMember.values()]; lines.length > 0; lines = lines.filter((line) => line.length > 0)) {
    // The member with the most calls left goes first, so that the others wait for it at the statements in common.
    const { query } = lines.reduce((longest, line) => (line.length > longest.length ? line : longest))[0] as C;
    const ready = lines.filter(([next]) => next?.query === query).map((line) => line.shift() as C);
    const isMerged = typeof query !== 'string' && canMerge(query, ready);
    merged.push(...(isMerged ? [together(query, ready)] : ready.map(single)));
  }
  return merged;
}

/** Merged values travel as text, which bytes are not. Two writes with one key would change a row only once. */
function canMerge({ key }: Mergeable, calls: Call[]): boolean {
  if (calls.length === 1 || calls.some(({ values }) => values.some(ArrayBuffer.isView))) return false;
  return key === null || new Set(calls.map(({ values }) => textOf(values[key - 1]))).size === calls.length;
}

function single<C extends Call>(call: C): Merged<C> {
  const { query, values } = call;
  return { text: typeof query === 'string' ? query : query.one, values, calls: [call] };
}

function together<C extends Call>({ many }: Mergeable, calls: C[]): Merged<C> {
  const values = (calls[0] as C).values.map((_, at) => textArray(calls.map((call) => call.values[at])));
  return { text: many, values, calls };
}

const TEXT_OID = 25;

/** Gives Postgres's binary form of a `text[]`, which needs no escaping. */
function textArray(values: unknown[]): Buffer {
  const texts = values.map(textOf) as (string | null)[];
  const size = texts.reduce((sum, text) => sum + 4 + (text === null ? 0 : Buffer.byteLength(text)), 20);
  const bytes = Buffer.allocUnsafe(size);
  let at = 0;
  for (const field of [1, 1, TEXT_OID, texts.length, 1]) at = bytes.writeInt32BE(field, at);
  for (const text of texts) {
    const length = text === null ? -1 : bytes.write(text, at + 4);
    at = bytes.writeInt32BE(length, at) + Math.max(0, length);
  }
  return bytes;
}

/** Gives the rows of each of a statement's calls. A row that names no call is an error, and goes to none. */
export function split(rows: unknown[], { calls, text }: Merged<Call>): unknown[][] {
  const each: unknown[][] = calls.map(() => []);
  for (const row of rows as { '#'?: number | null | undefined }[]) {
    const own = each[calls.length === 1 ? 0 : (row['#'] ?? 0) - 1];
    if (!own) throw new Error(`A row of a merged statement names none of its calls in "#": ${text}`);
    // Deleting the key would make the row slow to read.
    if ('#' in row) row['#'] = undefined;
    own.push(row);
  }
  return each;
}
