// A task is not stored as such. Work that is pending is an order or a step, and its outcome is an event.
import type { EventData, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import type { PlanOrder } from './plans.ts';
import { isInRoom } from './seats.ts';

type Outcome<Data> = { id: string; at: Instant; data: Data & { detail?: string } };
export type PlanOutcome = Outcome<EventData<'schedule.planned'>>;
export type SleepOutcome = Outcome<{ skipped?: boolean }>;

/**
 * Selects the latest outcomes of the persona or conversation $1. The conditions and the order are worded as in the index
 * `task_outcomes`, and as in no other, so the cost does not grow with the owner's other events.
 */
const OUTCOMES = `select id, at, data from events
  where coalesce(conversation_id, persona_key) = $1
    and type || '' in ('schedule.planned', 'schedule.failed', 'memory.consolidated', 'memory.failed')
  order by -ordinal limit $2`;

/** Selects the same for the room $1, worded as in the index `room_sleep_outcomes`. */
const ROOM_OUTCOMES = `select id, at, data from events
  where coalesce(conversation_id, persona_key) = $1 and type || '' in ('room.memory.consolidated', 'room.memory.failed')
  order by -ordinal limit $2`;

/** Lists how a persona's plans ended, newest first. One that failed has a `detail`. */
export function planOutcomes(sql: Sql, personaKey: string, limit: number): Promise<PlanOutcome[]> {
  return sql.query(OUTCOMES, [personaKey, limit]);
}

/** Lists how a conversation's sleeps ended, newest first. One that failed has a `detail`. */
export function sleepOutcomes(sql: Sql, conversationId: string, limit: number): Promise<SleepOutcome[]> {
  return sql.query(isInRoom(conversationId) ? ROOM_OUTCOMES : OUTCOMES, [conversationId, limit]);
}

export type PendingPlan = Pick<PlanOrder, 'id' | 'scope' | 'date' | 'orderedAt'> & { detail: string | null };

/** Lists a persona's orders, newest first. One step carries them all out, so each has that step's reason to wait. */
export function pendingPlans(sql: Sql, personaKey: string, limit: number): Promise<PendingPlan[]> {
  return sql.query(
    `select id, scope, date, ordered_at, (select detail from steps where subject = $1 and kind = 'plan')
     from plan_orders where persona_key = $1 order by id desc limit $2`,
    [personaKey, limit],
  );
}

export interface PendingSleep {
  since: Instant;
  detail: string | null;
}

/** Finds a conversation's sleep if it is due by `dueBy`, or has been tried and put off. */
export async function pendingSleep(
  sql: Sql,
  conversationId: string,
  dueBy: Instant,
): Promise<PendingSleep | undefined> {
  const [row] = await sql.query<PendingSleep>(
    `select coalesce(failing_since, due_at) as since, detail from steps
     where subject = $1 and kind = 'sleep' and (due_at <= $2 or detail is not null or failing_since is not null)`,
    [conversationId, dueBy],
  );
  return row;
}
