/**
 * Without these, a frozen worker would hold its conversation's lock for good. The lock timeout is the longer, so
 * whoever waits outlasts the frozen holder.
 */
const LIMITS = { idle_in_transaction_session_timeout: '8s', lock_timeout: '10s' };

/**
 * A statement is planned once: for a turn's queries, planning costs more than running. A plan made while a table was
 * empty, as `steps` often is, must still do when it is full, so none scans a table that has a fitting index.
 */
const PLANNING = { plan_cache_mode: 'force_generic_plan', enable_seqscan: 'off', jit: 'off', random_page_cost: '1.1' };

function setting(values: Record<string, string>, local: boolean): string {
  return `select ${Object.entries(values).map(([name, value]) => `set_config('${name}', '${value}', ${local})`)}`;
}

/**
 * Postgres ends a statement just before the driver gives up on it, since it would else run on and keep its locks. A
 * timeout that the operator has set stays.
 */
const statementLimit = (local: boolean): string =>
  `set_config('statement_timeout', coalesce(nullif(current_setting('statement_timeout'), '0'), '14s'), ${local})`;

export const SESSION_LIMITS = `${setting(LIMITS, false)}, ${statementLimit(false)}`;
export const SESSION_PLANNING = setting(PLANNING, false);
/** A shared transaction soon gives way at a lock, since others wait with it. */
export const SHARED_SETTINGS = setting({ lock_timeout: '250ms' }, true);

/**
 * A join condition that Postgres can only meet by looking `value` up in the column's index. With `=`, a plan made while
 * the table was empty may read all of it instead.
 */
export const lookUp = (column: string, value: string): string => `${column} = any(array[${value}])`;

/** How transactions use their connection. */
export interface Manner {
  prepare: boolean;
  /** Statements that start each transaction. */
  opening: string[];
}

export const DIRECT: Manner = { prepare: true, opening: [] };

/** Behind a pooler, each transaction may get another connection, so none keeps statements or settings. */
export const POOLED: Manner = {
  prepare: false,
  opening: [`${setting({ ...LIMITS, ...PLANNING }, true)}, ${statementLimit(true)}`],
};

/** For migrations and other work on the whole database. It has no limits, and works with a pooler or without. */
export const ALONE: Manner = { prepare: false, opening: [] };
