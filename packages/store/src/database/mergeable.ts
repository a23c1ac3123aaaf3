// Under load, starting a statement costs Postgres more than running it. So when several members of a shared transaction
// send the same mergeable statement, it runs once, over a row for each of their calls.

/** A statement in two forms: for one call, and for many calls at once. */
export interface Mergeable {
  one: string;
  many: string;
  /** For a write, the number of the parameter that names what it changes. A read has none. */
  key: number | null;
}

const PARAMETER = /\$(\d+)(::\w+(?:\[\])?)?/g;

const withGiven = (rows: string, text: string): string =>
  `with given as ${rows}${text.replace(/^\s*(with\b)?/, (_, cte) => (cte ? ', ' : ' '))}`;

/** Turns each parameter into a column of `given`, which is filled from one array for each parameter. */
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
 * Declares a `select` that changes nothing. Cast each parameter that is not text. Work in a shared transaction may fail
 * after such reads without making the other members run again. Every other statement counts as a write.
 */
export function mergeableRead(text: string): Mergeable {
  // The offset makes the query run once for each call, as written. Postgres might otherwise join whole tables.
  const many = `select given.n as "#", found.* from given, lateral (select * from (${text}) own offset 0) found`;
  return { one: text, many: manyOf(many), key: null };
}

/**
 * Declares a write that reads the relation `given`, which has a row for each call, wherever it uses a parameter. Cast
 * each parameter that is not text. Each row of its result names its call with `given.n as "#"`.
 *
 * One statement can change a row only once. So `key` names the parameter that identifies the rows which a call changes,
 * and calls with the same key are never merged.
 */
export function mergeableWrite({ key }: { key: number }, text: string): Mergeable {
  if (/\breturning\b/.test(text) && !text.includes('"#"'))
    throw new Error(`A mergeable write that returns rows must return given.n as "#": ${text}`);
  return { one: withGiven('not materialized (select 1 as n)', text), many: manyOf(text), key };
}
