// This file has the one definition of why a turn waits. It is SQL, so that a whole fleet's turns are counted in place.
import { type Instant, MINUTE, type WaitReason } from '@kith/contracts';
import type { Turn } from '@kith/core';
import type { Sql } from './database/database.ts';
import { transcriptIn } from './seats.ts';

export interface Wait {
  reason: WaitReason;
  since: Instant;
  /** When the wait is expected to end, if that is known. */
  until: Instant | null;
}

/**
 * Gives the value of `turns.wait_basis`, which is a copy of what a turn's wait follows from. With it, a count neither parses
 * `progress` nor reads the conversation. It leaves out what is not set, and an ended turn has none.
 */
export function waitBasisOf({ state, endedAt, progress }: Turn, personaKey: string | null): string | null {
  if (endedAt !== null) return null;
  const { stageSince, notBefore, overBudgetUntil, filesUntil, modelFailingSince, awaits, handedOff } = progress;
  const { readyAt, timedFor } = progress;
  const always = {
    personaKey,
    stageSince,
    notBefore,
    overBudgetUntil,
    filesUntil,
    modelFailingSince,
    awaits,
    handedOff,
  };
  const timing = state === 'waiting' ? { readyAt, mode: timedFor?.mode, backAt: timedFor?.backAt } : {};
  const fields = Object.entries({ ...always, ...timing });
  return JSON.stringify(Object.fromEntries(fields.filter(([, value]) => value !== null && value !== false)));
}

const text = (field: string): string => `(t.wait_basis->>'${field}')`;
const time = (field: string): string => `(t.wait_basis->'${field}')::bigint`;
const has = (field: string): string => `(${text(field)} is not null)`;

const MODE = text('mode');
const READY_AT = time('readyAt');
const NOT_BEFORE = time('notBefore');

/** A seat has the pause and the line of its room. */
const CHAT_ID = transcriptIn('t.conversation_id');

// The indexes `paused_personas` and `paused_conversations` are small, so asking them costs less than reading the rows.
const PERSONA_IS_PAUSED = `exists (select from personas where key = ${text('personaKey')} and paused)`;
const CHAT_IS_PAUSED = `exists (select from conversations where id = ${CHAT_ID} and paused)`;

/** The seat stands in its room's line, and either another is before it or the room is at its cap of replies. */
const lacksFloorAt = (now: string): string => `exists (select from rooms
  where key = ${CHAT_ID} and t.conversation_id = any(line)
    and (line[1] <> t.conversation_id or (reply_times->>(-replies_per_minute))::bigint + ${MINUTE} > ${now}))`;

/**
 * Gives the SQL for the reason of the turn `t`, which must not have ended. The first case that holds is the reason. A pause
 * is read from its switches, since a turn learns of it only at its next step. An outage holds in any state, so that it does
 * not vanish during each try.
 */
export const reasonAt = (now: string): string => `case
    when not t.is_open then case when t.trigger = 'operator' then 'floor' else 'pace' end
    when (select paused from fleet) or ${PERSONA_IS_PAUSED} or (${CHAT_IS_PAUSED} and not ${has('handedOff')}) then 'paused'
    when ${MODE} = 'offline' and coalesce(${time('backAt')} > ${now}, true) then 'offline'
    when ${time('overBudgetUntil')} > ${now} then 'budget'
    when ${time('filesUntil')} > ${now} then 'perception'
    when ${has('modelFailingSince')} then 'model_unavailable'
    when ${has('awaits')} then 'action'
    when ${MODE} = 'do_not_disturb' and ${READY_AT} > ${now} then 'do_not_disturb'
    when t.state = 'drafting' and ${lacksFloorAt(now)} then 'floor'
    when t.state in ('recalling', 'drafting') then 'model'
    when t.state = 'waiting' and ${READY_AT} <= ${now} and ${NOT_BEFORE} <= ${now} then 'model'
    else 'pace' end`;

const STAGE_SINCE = `coalesce(${time('stageSince')}, t.created_at)`;

/** The turn `t` has waited for its `reason` since this time. */
const SINCE = `case when reason = 'model_unavailable' then ${time('modelFailingSince')}
    when reason = 'model' and t.state = 'waiting' then greatest(${STAGE_SINCE}, ${READY_AT}, ${NOT_BEFORE})
    when reason = 'pace' and ${MODE} = 'offline' then greatest(${STAGE_SINCE}, ${time('backAt')})
    else ${STAGE_SINCE} end`;

/**
 * Gives the SQL for a lateral subquery with the `Wait` of the turn `t`. It has no row for a turn that has ended. `offset 0`
 * keeps Postgres from working the reason out at each use.
 */
export const waitAt = (now: string): string => `lateral (
  select reason, ${SINCE} as since,
    case when reason = 'budget' then ${time('overBudgetUntil')}
      when reason = 'model_unavailable' and ${NOT_BEFORE} > ${now} then ${NOT_BEFORE}
      when reason in ('offline', 'do_not_disturb') then ${READY_AT} end as until
  from (select ${reasonAt(now)} as reason where t.ended_at is null offset 0) reasoned)`;

/**
 * Gives the SQL for every open turn `t` with its `reason`. Behind `offset 0` Postgres knows how many it will read, and so
 * lists the paused personas and chats once, where it would otherwise look for them at each turn.
 */
export const openTurnsAt = (now: string): string =>
  `(select *, ${reasonAt(now)} as reason from turns t where is_open offset 0) t`;

interface WaitCount extends Omit<Wait, 'until'> {
  turns: number;
}

/**
 * Counts the open turns by what they wait for, with the start of each reason's longest wait. That wait comes first. The
 * cost follows the open turns and not the fleet.
 */
export function countWaits(sql: Sql, now: Instant): Promise<WaitCount[]> {
  return sql.query(
    `select reason, count(*) as turns, min(${SINCE}) as since from ${openTurnsAt('$1::bigint')}
     group by reason order by since, reason`,
    [now],
  );
}
