import type { Instant } from '@kith/contracts';
import { utcDate } from '@kith/core';
import type { Sql } from './database/database.ts';
import { transcriptIn } from './seats.ts';

// Each function here deletes one batch, so that no transaction runs long, and gives how many rows it deleted.

export const PRUNE_BATCH = 2000;

async function count(sql: Sql, text: string, values: unknown[]): Promise<number> {
  return (await sql.query<{ count: number }>(text, values))[0]?.count ?? 0;
}

/** The SQL that tells whether a running story names a table's turn or call. It may have yet to read how that ended. */
const namedByRun = (table: string): string =>
  `exists (select from story_runs r where r.conversation_id = ${transcriptIn(`${table}.conversation_id`)}
     and r.ended_at is null and strpos(r.beats::text, ${table}.id) > 0)`;

/**
 * Deletes old events with their deliveries. An event that is still to be delivered stays. `|| ''` rules out the index of
 * pending deliveries, which a plan from before a backlog would read whole for each event.
 */
export function pruneEvents(sql: Sql, before: Instant): Promise<number> {
  return count(
    sql,
    `with oldest as (
       select ordinal, at from events e where position is not null
         and not exists (select from deliveries where ordinal = e.ordinal and status || '' = 'pending') order by position limit ${PRUNE_BATCH}),
     gone as (delete from events where ordinal in (select ordinal from oldest where at < $1) returning position),
     marked as (update event_log set pruned_through = (select max(position) from gone) where pruned_through < (select max(position) from gone))
     select count(*) from gone`,
    [before],
  );
}

/**
 * Deletes old turns with their traces and cues. A failed turn that can still be retried stays, and it is the only kind of
 * ended turn that has unsettled cues. `beforeId` is the id that a turn of that age has.
 */
export function pruneTurns(sql: Sql, before: Instant, beforeId: string): Promise<number> {
  return count(
    sql,
    `with gone as (
       delete from turns where id in (
         select id from turns t where id < $2 and ended_at < $1
           and not exists (select from conversations where id = conversation_id and failed_turn_id = t.id)
           and not ${namedByRun('t')} order by id limit ${PRUNE_BATCH})
       returning 1)
     select count(*) from gone`,
    [before, beforeId],
  );
}

/** Deletes one batch. `ctid = any(array(…))` fetches the chosen rows directly, where `in` could scan the table again. */
export function pruneWhere(sql: Sql, table: string, condition: string, ...values: unknown[]): Promise<number> {
  const text = `with gone as (delete from ${table} where ctid = any(array(select ctid from ${table} where ${condition} limit ${PRUNE_BATCH})) returning 1) select count(*) from gone`;
  return count(sql, text, values);
}

/** Deletes old calls that have ended and that no prompt shows. `beforeId` is the id that a call of that age has. */
export function pruneCalls(sql: Sql, before: Instant, beforeId: string, now: Instant): Promise<number> {
  const isOld = `id < $1 and ended_at < $2 and shown_until < $3 and not ${namedByRun('action_calls')}`;
  return pruneWhere(sql, 'action_calls', isOld, beforeId, before, now);
}

export async function pruneRecords(sql: Sql, before: Instant): Promise<number> {
  const day = utcDate(before);
  const counts = [
    await pruneWhere(sql, 'audit', 'at < $1', before),
    await pruneWhere(sql, 'digests', "until_at < $1 and status <> 'pending'", before),
    await pruneWhere(sql, 'plans', 'generated and date < $1', day),
  ];
  for (const table of ['usage_days', 'usage_totals', 'spending', 'budget_alerts'])
    counts.push(await pruneWhere(sql, table, 'day < $1', day));
  return Math.max(...counts);
}

export function pruneTokens(sql: Sql, now: Instant): Promise<number> {
  return pruneWhere(sql, 'tokens', 'expires_at < $1', now);
}
