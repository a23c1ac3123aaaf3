import type { UsageRow } from '@kith/contracts';
import type { Database, Sql } from './database/database.ts';
import { mergeableWrite } from './database/mergeable.ts';

// A call appends to usage_log, and a chore moves those rows into the sums. Readers add the two, so they are exact.

export interface Spent extends Omit<UsageRow, 'userId'> {
  /** Null keeps the call out of the persona's and the fleet's budgets. */
  personaKey: string | null;
  conversationId: string | null;
  /** In a room, the user whom the call serves. */
  roomUserId?: string | undefined;
}

export const USAGE_FIGURES: string[] = ['calls', 'input_tokens', 'cached_tokens', 'output_tokens', 'images', 'cost'];
const KEYS = 'day, persona_id, user_id, purpose, model, variant';
const TOTAL_KEYS = 'day, purpose, model, variant';
const COLUMNS = `${KEYS}, ${USAGE_FIGURES.join(', ')}`;
export const USAGE_SUMS: string = USAGE_FIGURES.map(
  (name) => `coalesce(sum(${name}), 0)::${name === 'cost' ? 'float8' : 'bigint'} as ${name}`,
).join(', ');
const addedTo = (table: string): string =>
  USAGE_FIGURES.map((name) => `${name} = ${table}.${name} + excluded.${name}`).join(', ');

/** The scope of the whole fleet's spending. Any other scope is a persona's key. */
export const FLEET = 'fleet';

/**
 * Gives the SQL for the user of a direct chat, or for a room's user if the room still knows them. Both rows stay until the
 * commit. The conversation's is locked first, as an erasure does it.
 */
const userOf = (conversationId: string, roomUserId: string): string => `(select coalesce(c.user_id,
    (select user_id from user_participants where conversation_id = c.id and user_id = ${roomUserId} for key share))
  from (select id, user_id from conversations where id = ${conversationId} for key share) c)`;

const APPEND = mergeableWrite(
  { key: 4 },
  `insert into usage_log (persona_key, ${COLUMNS})
  select $1, $2, $3, coalesce(${userOf('$4', '$14::text')}, ''), $5, $6, $7,
    $8::bigint, $9::bigint, $10::bigint, $11::bigint, $12::bigint, $13::float8 from given`,
);

/**
 * Logs a model call's usage. The user's id is read from the conversation, so a call that outlives an erasure is
 * anonymous.
 */
export async function appendUsage(db: Database, s: Spent): Promise<void> {
  const who = [s.personaKey ?? '', s.day, s.personaId, s.conversationId, s.purpose, s.model, s.variant ?? ''];
  const figures = [s.calls, s.inputTokens, s.cachedTokens, s.outputTokens, s.images, s.cost];
  await db.together((sql) => [sql.query(APPEND, [...who, ...figures, s.roomUserId ?? null])], { sharedAs: 'usage' });
}

const ROLLUP_LOCK = "hashtext('kith'), 1";

/**
 * Moves a batch of the log into the sums, and gives how many calls that was. While one process does so, the others move
 * none.
 */
export async function rollUpUsage(sql: Sql): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    `with moved as (
       delete from usage_log where (select pg_try_advisory_xact_lock(${ROLLUP_LOCK}))
         and id in (select id from usage_log order by id limit 5000) returning *),
     by_day as (
       insert into usage_days (${COLUMNS}) select ${KEYS}, ${USAGE_SUMS} from moved group by ${KEYS}
       on conflict (${KEYS}) do update set ${addedTo('usage_days')}),
     in_all as (
       insert into usage_totals (${TOTAL_KEYS}, ${USAGE_FIGURES}) select ${TOTAL_KEYS}, ${USAGE_SUMS} from moved group by ${TOTAL_KEYS}
       on conflict (${TOTAL_KEYS}) do update set ${addedTo('usage_totals')}),
     by_scope as (
       insert into spending (scope, day, tokens, cost)
       select scope, day, sum(input_tokens + output_tokens), sum(cost) from moved, unnest(array[persona_key, '${FLEET}']) scope
       where persona_key <> '' group by 1, 2
       on conflict (scope, day) do update set tokens = spending.tokens + excluded.tokens, cost = spending.cost + excluded.cost)
     select count(*) from moved`,
  );
  return row?.count ?? 0;
}

export async function spentOn(sql: Sql, scope: string, day: string): Promise<{ tokens: number; cost: number }> {
  const [row] = await sql.query(
    `select coalesce(sum(tokens), 0)::bigint as tokens, coalesce(sum(cost), 0) as cost from (
       select tokens, cost from spending where scope = $1 and day = $2
       union all select input_tokens + output_tokens, cost from usage_log where $1 in (persona_key, '${FLEET}') and persona_key <> '' and day = $2) parts`,
    [scope, day],
  );
  return row as { tokens: number; cost: number };
}

/** Sums what a user's conversations with all personas have spent on a day. */
export async function spentByUser(sql: Sql, userId: string, day: string): Promise<{ tokens: number; cost: number }> {
  const [row] = await sql.query(
    `select coalesce(sum(input_tokens + output_tokens), 0)::bigint as tokens, coalesce(sum(cost), 0) as cost from (
       select input_tokens, output_tokens, cost from usage_days where day || user_id = $2::text || $1::text
       union all select input_tokens, output_tokens, cost from usage_log where user_id = $1 and day = $2) parts`,
    [userId, day],
  );
  return row as { tokens: number; cost: number };
}

/** A user's alerts have this before the user's id as their scope. */
const USER_SCOPE = 'user:';

/**
 * Records an alert on the budget of a conversation's user, and tells whether it is the first of its kind that day. The
 * conversation then stays until the commit. If it is gone there is no alert, so that none outlives an erasure.
 */
export async function raiseUserAlert(
  sql: Sql,
  { conversationId, userId }: { conversationId: string; userId: string },
  day: string,
  alert: string,
): Promise<boolean> {
  const text = `insert into budget_alerts select '${USER_SCOPE}' || user_id, $2, $3
    from (select ${userOf('$1', '$4')} as user_id offset 0) known where user_id is not null on conflict do nothing returning 1`;
  return (await sql.query(text, [conversationId, day, alert, userId])).length > 0;
}

/** Records a budget alert, and tells whether it is the first of its kind for that scope and day. */
export async function raiseAlert(sql: Sql, scope: string, day: string, alert: string): Promise<boolean> {
  const text = 'insert into budget_alerts values ($1, $2, $3) on conflict do nothing returning 1';
  return (await sql.query(text, [scope, day, alert])).length > 0;
}

/** Keeps a user's figures and drops the id, with the alerts that name it. */
export async function anonymizeUsage(tx: Sql, userId: string): Promise<void> {
  await tx.query(`select pg_advisory_xact_lock(${ROLLUP_LOCK})`);
  await tx.query(
    `with unnamed as (update usage_log set user_id = '' where user_id = $1),
       unalerted as (delete from budget_alerts where scope = '${USER_SCOPE}' || $1),
       own as (delete from usage_days where user_id = $1 and user_id <> '' returning *)
     insert into usage_days (${COLUMNS}) select day, persona_id, '', purpose, model, variant, ${USAGE_FIGURES.join(', ')} from own
     on conflict (${KEYS}) do update set ${addedTo('usage_days')}`,
    [userId],
  );
}
