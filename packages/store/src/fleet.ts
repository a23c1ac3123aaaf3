import type { Instant, Lane, StepKind } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/**
 * The key of the fleet's advisory lock. Every transition shares it, so that none can park a turn unnoticed while the
 * fleet resumes.
 */
export const FLEET_LOCK = "hashtext('kith'), 2";

export async function isFleetPaused(sql: Sql): Promise<boolean> {
  return (await sql.query('select from fleet where paused')).length > 0;
}

/** Pauses or resumes the fleet. Resuming makes every parked turn due, and the sweep then queues them. */
export async function setFleetPaused(tx: Sql, paused: boolean, now: Instant): Promise<void> {
  await tx.query(`select pg_advisory_xact_lock(${FLEET_LOCK})`);
  await tx.query('update fleet set paused = $1', [paused]);
  if (!paused)
    await tx.query(
      "update steps set revision = nextval('revisions'), due_at = $1 where kind = 'recall' and due_at is null",
      [now],
    );
}

/** Counts personas and turns. `code is not null` lets the failed turns be found by their partial index. */
export async function countFleet(
  sql: Sql,
): Promise<{ paused: boolean; personas: number; openTurns: number; failedTurns: number }> {
  const [row] = await sql.query(
    `select paused, (select count(*) from personas) as personas, (select count(*) from turns where is_open) as open_turns,
       (select count(*) from turns t join conversations c on c.id = conversation_id where code is not null and failed_turn_id = t.id) as failed_turns
     from fleet`,
  );
  return row as Awaited<ReturnType<typeof countFleet>>;
}

export interface Backlog {
  kind: StepKind;
  lane: Lane;
  steps: number;
  oldestSeconds: number;
}

/** Counts the steps that are due, for each kind and lane. The age is that of the oldest step that no worker has started. */
export function backlogOf(sql: Sql, kinds: readonly StepKind[], now: Instant): Promise<Backlog[]> {
  return sql.query(
    `select k as kind, l as lane, due.* from unnest($1::text[]) k, unnest(array['live', 'background']) l,
     lateral (select count(*) as steps, coalesce($2 - min(due_at) filter (where attempts = 0), 0) / 1000::float8 as oldest_seconds
       from steps where kind = k and lane = l and due_at <= $2) due`,
    [kinds, now],
  );
}
