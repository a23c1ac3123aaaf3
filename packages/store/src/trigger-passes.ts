// A pass hands one occurrence of a persona's trigger to its direct chats, a page at a time.
import type { DueStep, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { REPLACING_STEPS } from './trigger-chats.ts';

export interface PassedChat {
  id: string;
  createdAt: Instant;
  userZone: string | null;
  lastInboundAt: Instant | null;
}

/** Reads a persona's next direct chats by id. The conditions match the `chats_of_persona` index. */
export function chatsAfter(sql: Sql, personaKey: string, after: string, limit: number): Promise<PassedChat[]> {
  return sql.query(
    `select id, created_at, (select timezone from users where id = c.user_id) as user_zone,
       (select last_inbound_at from user_participants where conversation_id = c.id limit 1)
     from conversations c where persona_key || '' = $1 and user_id || '' is not null and id > $2 order by id limit $3`,
    [personaKey, after, limit],
  );
}

interface Handing {
  triggerId: string;
  occurrence: Instant;
  chatIds: string[];
  firstSlotAt: Instant;
  gapMs: number;
}

/** Gives each chat the occurrence, with a step at its own moment. A chat that has had it, or a later one, is left out. */
export function handOccurrence(sql: Sql, handing: Handing): Promise<DueStep[]> {
  const { triggerId, occurrence, chatIds, firstSlotAt, gapMs } = handing;
  return sql.query(
    `with handed as (
       insert into trigger_chats as tc (trigger_id, conversation_id, pending_at, slot_at)
       select $1, id, $2, $4::bigint + (row_number() over (order by id) - 1) * $5::bigint
       from (select id from conversations where id = any($3) order by id for key share) chats
       on conflict (trigger_id, conversation_id) do update set pending_at = excluded.pending_at, slot_at = excluded.slot_at
         where excluded.pending_at > coalesce(greatest(tc.pending_at, (tc.last ->> 'at')::bigint), 0)
       returning conversation_id, slot_at)
     insert into steps (kind, subject, due_at, lane, trace_context)
     select 'trigger', conversation_id || '.' || $1, slot_at, 'background', $6::text from handed
     ${REPLACING_STEPS}`,
    [triggerId, occurrence, chatIds, firstSlotAt, gapMs, sql.traceContext?.() ?? null],
  );
}

/** Counts a trigger's passes that are under way. `subject` is that of its own step. */
export async function countPasses(sql: Sql, subject: string): Promise<number> {
  const text = `select count(*) from steps where subject > $1 collate "C" and subject < ($1 || '/') collate "C"`;
  return (await sql.query<{ count: number }>(text, [subject]))[0]?.count ?? 0;
}

export async function zoneOfPersona(sql: Sql, key: string): Promise<string> {
  const [row] = await sql.query<{ timezone: string }>('select timezone from personas where key = $1', [key]);
  return row?.timezone ?? 'UTC';
}
