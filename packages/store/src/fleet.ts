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

/** Pauses or resumes the fleet. Resuming makes every parked turn and every story due, and the sweep then queues them. */
export async function setFleetPaused(tx: Sql, paused: boolean, now: Instant): Promise<void> {
  await tx.query(`select pg_advisory_xact_lock(${FLEET_LOCK})`);
  await tx.query('update fleet set paused = $1', [paused]);
  if (!paused)
    await tx.query(
      "update steps set revision = nextval('revisions'), due_at = $1 where (kind = 'recall' and due_at is null) or kind = 'story'",
      [now],
    );
}

export interface FleetCounts {
  paused: boolean;
  personas: number;
  failedTurns: number;
  unhandledFlags: number;
  awaitedApprovals: number;
  handOffs: number;
  failingWebhooks: number;
}

/** Counts the personas, and what needs an operator. Each count in a table that grows with traffic has an index. */
export async function countFleet(sql: Sql): Promise<FleetCounts> {
  const [row] = await sql.query(
    `select paused, (select coalesce(sum(personas), 0)::bigint from persona_counts) as personas,
       (select count(*) from conversations where failed_turn_id is not null) as failed_turns,
       (select count(*) from events where type = 'safety.flagged' and handled_at is null)
         + (select count(*) from events where type = 'room.safety.flagged' and handled_at is null) as unhandled_flags,
       (select count(*) from action_calls where status = 'waiting' and approval = 'operator') as awaited_approvals,
       (select count(*) from conversations where handed_off) as hand_offs,
       (select count(*) from endpoints
        where disabled_reason <> 'operator' or (disabled_reason is null and failing_since is not null)) as failing_webhooks
     from fleet`,
  );
  return row as FleetCounts;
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
