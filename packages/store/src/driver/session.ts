// The Postgres settings under which connections and transactions run.

type Settings = Record<string, string>;

/**
 * Without these limits, a frozen worker would keep its conversation's lock for good. The lock timeout is the longer, so
 * that whoever waits outlasts the frozen worker.
 */
const LIMITS = { idle_in_transaction_session_timeout: '8s', lock_timeout: '10s' };

/** Kith's queries are short, so compiling one never pays, and the rows that they want are in memory or on an SSD. */
const COSTS = { jit: 'off', random_page_cost: '1.1' };

/**
 * A hot statement is planned once, since planning it costs more than running it. A plan that was made while a table was
 * empty, as `steps` often is, must still do when the table is full. So no plan scans a table that has a fitting index.
 */
const FORCED_PLANS = { plan_cache_mode: 'force_generic_plan', enable_seqscan: 'off' };

/** A shared transaction soon gives way at a lock, since all its members wait with it. */
const SHARED = { ...FORCED_PLANS, lock_timeout: '250ms' };

type Scope = 'session' | 'transaction';

function setting(scope: Scope, settings: Settings): string {
  const local = scope === 'transaction';
  return `select ${Object.entries(settings).map(([name, value]) => `set_config('${name}', '${value}', ${local})`)}`;
}

/**
 * Gives the statement that sets the time limits. Postgres ends a statement just before the driver gives up on it, since
 * it would otherwise run on and keep its locks. A shorter timeout that the operator has set stays.
 */
function limiting(scope: Scope): string {
  const own = "current_setting('statement_timeout')";
  const timeout = `case when ${own}::interval between '1ms' and '14s' then ${own} else '14s' end`;
  return `${setting(scope, LIMITS)}, set_config('statement_timeout', ${timeout}, ${scope === 'transaction'})`;
}

export const SET_SESSION_LIMITS = limiting('session');
export const SET_SESSION_COSTS = setting('session', COSTS);
export const FORCE_PLANS = setting('transaction', FORCED_PLANS);

/** A plan outlives the settings that it was made under, so hot and usual transactions prepare their statements apart. */
export type PlanGroup = 'usual' | 'hot';

/** How a transaction uses its connection. */
export interface Setup {
  /** The group in which statements are prepared. Null leaves no prepared statement on the connection. */
  plans: PlanGroup | null;
  /** The statements that start the transaction. */
  opening: string[];
}

/**
 * - `direct`: Kith has its connections to itself.
 * - `pooled`: each transaction may get another connection from a pooler, so none keeps statements or settings.
 * - `admin`: for migrations and other work on the whole database. It has no time limits, and works behind a pooler too.
 */
export type ConnectionMode = 'direct' | 'pooled' | 'admin';

const pooled = (settings: Settings): Setup => ({
  plans: null,
  opening: [limiting('transaction'), setting('transaction', { ...COSTS, ...settings })],
});

const ADMIN: Setup = { plans: null, opening: [] };

export const SETUPS: Record<ConnectionMode, Record<'usual' | 'hot' | 'shared', Setup>> = {
  direct: {
    usual: { plans: 'usual', opening: [] },
    hot: { plans: 'hot', opening: [FORCE_PLANS] },
    shared: { plans: 'hot', opening: [setting('transaction', SHARED)] },
  },
  pooled: { usual: pooled({}), hot: pooled(FORCED_PLANS), shared: pooled(SHARED) },
  admin: { usual: ADMIN, hot: ADMIN, shared: ADMIN },
};
