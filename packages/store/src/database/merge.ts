import { type Statement, textOf } from './batch.ts';

/** A statement in two forms: for one call, and for many calls at once. */
export interface Mergeable {
  one: string;
  many: string;
}

const PARAMETER = /\$(\d+)(::\w+(?:\[\])?)?/g;

const withGiven = (rows: string, text: string): string =>
  `with given as ${rows}${text.replace(/^\s*(with\b)?/, (_, cte) => (cte ? ', ' : ' '))}`;

function manyOf(text: string): string {
  const casts: string[] = [];
  const body = text.replace(PARAMETER, (_, place: string, cast = '') => {
    casts[Number(place) - 1] ||= cast;
    return `given.p${place}`;
  });
  const each = (part: (place: number, cast: string) => string): string[] => casts.map((cast, at) => part(at + 1, cast));
  return withGiven(
    `materialized (select n, ${each((place, cast) => `p${place}${cast} as p${place}`)}
       from unnest(${each((place) => `$${place}::text[]`)}) with ordinality call (${each((place) => `p${place}`)}, n))`,
    body,
  );
}

/**
 * A statement that the members of a shared transaction can run as one, which spares Postgres most of its cost.
 *
 * It reads the relation `given`, which has a row for each call, wherever it uses a parameter. A parameter is text
 * unless it is cast. A row goes back to the call that its `given.n as "#"` names, and without that to the first.
 */
export function mergeable(text: string): Mergeable {
  return { one: withGiven('not materialized (select 1 as n)', text), many: manyOf(text) };
}

/** The same for a plain `select`, which needs to know nothing of `given`. */
export function mergeableRead(text: string): Mergeable {
  // The offset makes it run once for each call, as written. Postgres might else turn it into a join of whole tables.
  return {
    one: text,
    many: manyOf(`select given.n as "#", found.* from given, lateral (select * from (${text}) own offset 0) found`),
  };
}

const TEXT_OID = 25;

/** Postgres's binary form of a `text[]`, which needs no escaping. */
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

export interface Call {
  query: string | Mergeable;
  values: unknown[];
  /** The member of a shared transaction that made it. */
  owner: object | undefined;
}

/** A statement to send, and the calls that it answers. */
export interface Merged<C extends Call> extends Statement {
  calls: C[];
}

function statementsOf<C extends Call>(calls: C[], query: Call['query']): Merged<C>[] {
  if (typeof query === 'string' || calls.length === 1)
    return calls.map((call) => ({
      text: typeof query === 'string' ? query : query.one,
      values: call.values,
      calls: [call],
    }));
  const values = (calls[0] as C).values.map((_, at) => textArray(calls.map((call) => call.values[at])));
  return [{ text: query.many, values, calls }];
}

/** Each owner's calls keep their order. Those of different owners touch different rows, so they may be merged. */
export function merge<C extends Call>(calls: C[]): Merged<C>[] {
  const byOwner = new Map<unknown, C[]>();
  for (const call of calls) byOwner.get(call.owner)?.push(call) ?? byOwner.set(call.owner, [call]);
  const merged: Merged<C>[] = [];
  for (let lines = [...byOwner.values()]; lines.length > 0; lines = lines.filter((line) => line.length > 0)) {
    // Whoever has most still to do goes first, so that the others wait for it at what they have in common.
    const { query } = lines.reduce((longest, line) => (line.length > longest.length ? line : longest))[0] as C;
    const ready = lines.filter(([next]) => next?.query === query).map((line) => line.shift() as C);
    merged.push(...statementsOf(ready, query));
  }
  return merged;
}

/** The rows of each of a statement's calls. */
export function split(rows: unknown[], calls: number): unknown[][] {
  const each: unknown[][] = Array.from({ length: calls }, () => []);
  for (const row of rows as { '#'?: number | null }[]) {
    each[(row['#'] ?? 1) - 1]?.push(row);
    // Undefined and not deleted, which would make the row slow to read.
    if ('#' in row) row['#'] = undefined;
  }
  return each;
}
