// This file has the one definition of why a turn waits. It is SQL, so that a whole fleet's turns are counted in place.
import { type Instant, MINUTE, type WaitReason } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { ROOM_OF_SEAT } from './seat-rooms.ts';

export interface Wait {
  reason: WaitReason;
  since: Instant;
  /** When the wait is expected to end, if that is known. */
  until: Instant | null;
}

/** The fields of `turns.progress` that a wait is read from. Version 1 calls `overBudgetUntil` `withheldUntil`. */
const PROGRESS = `select "readyAt" as ready_at, "notBefore" as not_before, "modelFailingSince" as failing_since, awaits,
    "filesUntil" as files_until, "handedOff" as hands_off, coalesce("overBudgetUntil", "withheldUntil") as over_budget_until,
    coalesce("stageSince", t.created_at) as stage_since,
    case when t.state = 'waiting' then "timedFor"->>'mode' end as mode, ("timedFor"->>'backAt')::bigint as back_at
  from json_to_record(t.progress) as stored ("readyAt" bigint, "notBefore" bigint, "modelFailingSince" bigint, awaits text,
    "filesUntil" bigint, "handedOff" bool, "overBudgetUntil" bigint, "withheldUntil" bigint, "stageSince" bigint, "timedFor" json)`;

/** The `paused_personas` index is small, so asking it costs less than reading the persona. */
const PERSONA_IS_PAUSED = 'exists (select from personas where key = c.persona_key and paused)';

/** A seat's pause is its room's. */
const CHAT_IS_PAUSED = '(c.paused or (ro.key is not null and (select paused from conversations where id = ro.key)))';

/** The room's cap lets the next reply begin at this time. It is null while the room is under its cap. */
const CAP_ENDS_AT = `(ro.reply_times->>(-ro.replies_per_minute))::bigint + ${MINUTE}`;

/**
 * The first case that holds is the reason. A pause is read from its switches, since a turn learns of it only at its next
 * step. An outage holds in any state, so that it does not vanish during each try.
 */
const reasonAt = (now: string): string => `case
    when not t.is_open then case when t.trigger = 'operator' then 'floor' else 'pace' end
    when (select paused from fleet) or ${PERSONA_IS_PAUSED} or (${CHAT_IS_PAUSED} and not hands_off) then 'paused'
    when mode = 'offline' and (back_at is null or back_at > ${now}) then 'offline'
    when over_budget_until > ${now} then 'budget'
    when files_until > ${now} then 'perception'
    when failing_since is not null then 'model_unavailable'
    when awaits is not null then 'action'
    when mode = 'do_not_disturb' and ready_at > ${now} then 'do_not_disturb'
    when t.state = 'drafting' and c.id = any(ro.line) and (ro.line[1] <> c.id or ${CAP_ENDS_AT} > ${now}) then 'floor'
    when t.state in ('recalling', 'drafting') then 'model'
    when t.state = 'waiting' and ready_at <= ${now} and not_before <= ${now} then 'model'
    else 'pace' end`;

/**
 * Gives the SQL for a lateral subquery with the `Wait` of the turn `t`, whose conversation is `c` and whose room is `ro`.
 * It has no row for a turn that has ended. `offset 0` keeps Postgres from working a field or the reason out at each use.
 */
export const waitAt = (now: string): string => `lateral (
  select reason,
    case when reason = 'model_unavailable' then failing_since
      when reason = 'model' and t.state = 'waiting' then greatest(stage_since, ready_at, not_before)
      when reason = 'pace' and mode = 'offline' then greatest(stage_since, back_at)
      else stage_since end as since,
    case when reason = 'budget' then over_budget_until
      when reason = 'model_unavailable' and not_before > ${now} then not_before
      when reason in ('offline', 'do_not_disturb') then ready_at end as until
  from (select *, ${reasonAt(now)} as reason from (${PROGRESS} offset 0) progress where t.ended_at is null offset 0) reasoned)`;

export interface WaitCount extends Omit<Wait, 'until'> {
  turns: number;
}

/**
 * Counts the open turns by what they wait for, with the start of each reason's longest wait. That wait comes first. Each
 * conversation is looked up by its key, so the cost follows the open turns and not the fleet.
 */
export function countWaits(sql: Sql, now: Instant): Promise<WaitCount[]> {
  return sql.query(
    `select w.reason, count(*) as turns, min(w.since) as since
     from turns t cross join lateral (select id, persona_key, user_id, paused from conversations where id = t.conversation_id limit 1) c
       ${ROOM_OF_SEAT}, ${waitAt('$1::bigint')} w
     where t.is_open group by w.reason order by since, w.reason`,
    [now],
  );
}
