// What a trigger keeps about each chat that it reaches. A chat has one `trigger` step and one pending occurrence for each
// trigger, so occurrences cannot pile up.
import type { DueStep, Instant, SkipReason } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { STEP_COLUMNS } from './steps.ts';
import type { StoredOccurrence } from './triggers.ts';

export interface TriggerChat {
  triggerId: string;
  conversationId: string;
  /** The occurrence that has come, and has neither fired nor been skipped. */
  pendingAt: Instant | null;
  /** When it was this chat's turn for that occurrence. Lateness counts from here. */
  slotAt: Instant | null;
  firedWall: number | null;
  last: StoredOccurrence | null;
}

export async function readTriggerChat(sql: Sql, triggerId: string, conversationId: string): Promise<TriggerChat> {
  const text = 'select * from trigger_chats where trigger_id = $1 and conversation_id = $2';
  const [row] = await sql.query<TriggerChat>(text, [triggerId, conversationId]);
  return row ?? { triggerId, conversationId, pendingAt: null, slotAt: null, firedWall: null, last: null };
}

export async function saveTriggerChat(sql: Sql, chat: TriggerChat): Promise<void> {
  const { triggerId, conversationId, pendingAt, slotAt, firedWall, last } = chat;
  await sql.query(
    `insert into trigger_chats (trigger_id, conversation_id, pending_at, slot_at, fired_wall, last) values ($1, $2, $3, $4, $5, $6)
     on conflict (trigger_id, conversation_id) do update set (pending_at, slot_at, fired_wall, last) = ($3, $4, $5, $6)`,
    [triggerId, conversationId, pendingAt, slotAt, firedWall, last && JSON.stringify(last)],
  );
}

/** Lists the last occurrences in direct chats, by the trigger or by the chat. */
export function listTriggerChats(
  sql: Sql,
  filter: { triggerId?: string; conversationId?: string; after?: string | undefined },
  limit: number,
): Promise<(TriggerChat & { last: StoredOccurrence })[]> {
  const where = new Conditions([limit])
    .add('trigger_id = ?', filter.triggerId)
    .add('conversation_id = ?', filter.conversationId)
    .add('conversation_id > ?', filter.after);
  return sql.query(
    `select * from trigger_chats where ${where} and last is not null and not exists (select from rooms where key = conversation_id)
     order by conversation_id, trigger_id limit $1`,
    where.values,
  );
}

const skipping = (reason: SkipReason): string => `update trigger_chats set pending_at = null, slot_at = null,
  last = jsonb_build_object('at', pending_at, 'outcome', 'skipped', 'reason', '${reason}', 'detail', null, 'turnId', null, 'messageId', null)
  where pending_at is not null`;

/** Skips all that a locked trigger has pending, and deletes its own steps. */
export async function skipPendingOccurrences(sql: Sql, { id, owner }: { id: string; owner: string }): Promise<void> {
  await sql.query(
    `with skipped as (${skipping('changed')} and trigger_id = $1)
     delete from steps where subject >= $2 collate "C" and subject < ($2 || '/') collate "C"`,
    [id, `${owner}.${id}`],
  );
}

/** Ends an insert into `steps` as `putStep` does. */
export const REPLACING_STEPS = `on conflict (subject, kind) do update set revision = excluded.revision, due_at = excluded.due_at,
  lane = excluded.lane, attempts = 0, failing_since = null, detail = null, trace_context = excluded.trace_context
  returning ${STEP_COLUMNS}`;

const WATCHES_SILENCE = 'after_silence_seconds is not null and not paused';

/** A column of a chat's snapshot, which spares every other chat the statement of `restartSilence`. */
export const hasSilenceTrigger = (owners: string): string =>
  `exists (select from triggers where owner = any(array[${owners}]) and ${WATCHES_SILENCE}) as has_silence_trigger`;

/** Starts the silence anew for the triggers of a chat and of its persona, since a user has written. */
export function restartSilence(
  sql: Sql,
  { id, personaKey }: { id: string; personaKey: string | null },
  now: Instant,
): Promise<DueStep[]> {
  return sql.query(
    `with watching as (select * from triggers where owner = any(array[$1, $2]::text[]) and ${WATCHES_SILENCE}),
       skipped as (${skipping('user_wrote')} and conversation_id = $1 and trigger_id in (select id from watching))
     insert into steps (kind, subject, due_at, lane, trace_context)
     select 'trigger', $1 || '.' || id, $3::bigint + after_silence_seconds * 1000::bigint,
       case when owner = $1 then 'live' else 'background' end, $4::text from watching
     ${REPLACING_STEPS}`,
    [id, personaKey, now, sql.traceContext?.() ?? null],
  );
}

/** Gives when any of a chat's users last wrote. */
export async function lastInboundIn(sql: Sql, conversationId: string): Promise<Instant | null> {
  const text = 'select max(last_inbound_at) as at from user_participants where conversation_id = $1';
  return (await sql.query<{ at: Instant | null }>(text, [conversationId]))[0]?.at ?? null;
}
