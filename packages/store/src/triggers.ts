import type { DigestRequest, Instant, Occurrence, Visibility } from '@kith/contracts';
import type { TriggerTime, Waiver } from '@kith/core';
import { listColumns } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { PRUNE_BATCH } from './retention.ts';
import { visibleRooms } from './room-access.ts';

export type StoredOccurrence = Omit<Occurrence, 'at'> & { at: Instant };

export interface TriggerRow extends TriggerTime {
  id: string;
  /** `conversationId` if there is one, or else `personaKey`. The subjects of its steps begin with this. */
  owner: string;
  /** A direct chat or a room's key. Null for a trigger on a whole persona. */
  conversationId: string | null;
  personaKey: string | null;
  /** The `set_reminder` call that this repeats. */
  callId: string | null;
  clientId: string | null;
  requestDigest: string | null;
  timezone: string;
  text: string | null;
  instruction: string | null;
  story: string | null;
  digest: DigestRequest | null;
  speaker: string | null;
  ifBusy: 'wait' | 'drop';
  maxLateSeconds: number;
  paused: boolean;
  consent: { by: 'user' | 'guardian'; note: string | null; at: Instant; waiver: Waiver } | null;
  /** Set only on a whole persona. What happened in one chat is in `trigger-chats.ts`. */
  last: StoredOccurrence | null;
  createdAt: Instant;
}

export const TRIGGER_DEFAULTS = {
  callId: null,
  clientId: null,
  requestDigest: null,
  cron: null,
  at: null,
  afterSilenceSeconds: null,
  timezone: 'user',
  text: null,
  instruction: null,
  story: null,
  digest: null,
  speaker: null,
  ifBusy: 'wait',
  maxLateSeconds: 3600,
  paused: false,
  consent: null,
  dueFrom: null,
  last: null,
} as const;

const TRIGGER = listColumns<TriggerRow>({
  id: 'text',
  owner: 'text',
  conversationId: 'text',
  personaKey: 'text',
  callId: 'text',
  clientId: 'text',
  requestDigest: 'text',
  cron: 'text',
  at: 'bigint',
  afterSilenceSeconds: 'int',
  timezone: 'text',
  text: 'text',
  instruction: 'text',
  story: 'text',
  digest: 'jsonb',
  speaker: 'text',
  ifBusy: 'text',
  maxLateSeconds: 'int',
  paused: 'bool',
  consent: 'jsonb',
  timedAt: 'bigint',
  dueFrom: 'bigint',
  last: 'jsonb',
  createdAt: 'bigint',
});

export async function saveTrigger(sql: Sql, row: TriggerRow): Promise<void> {
  const values = TRIGGER.parameters(1);
  await sql.query(
    `insert into triggers (${TRIGGER.names}) values (${values}) on conflict (id) do update set (${TRIGGER.names}) = (${values})`,
    TRIGGER.valuesOf(row),
  );
}

/** Locks a trigger. Take a chat's or a persona's lock before this one, and touch the trigger's steps after it. */
export async function lockTrigger(sql: Sql, id: string, mode: 'share' | 'update'): Promise<TriggerRow | undefined> {
  return (await sql.query<TriggerRow>(`select * from triggers where id = $1 for ${mode}`, [id]))[0];
}

export async function findNamedTrigger(sql: Sql, owner: string, clientId: string): Promise<TriggerRow | undefined> {
  const text = 'select * from triggers where owner = $1 and client_id = $2';
  return (await sql.query<TriggerRow>(text, [owner, clientId]))[0];
}

const HAS_ENDED = 'at is not null and due_from is null and not paused';

/** Counts a target's triggers that may still fire. Reminders have a limit of their own. */
export async function countTriggers(sql: Sql, owner: string): Promise<number> {
  const text = `select count(*) from triggers where owner = $1 and call_id is null and not (${HAS_ENDED})`;
  return (await sql.query<{ count: number }>(text, [owner]))[0]?.count ?? 0;
}

/** Deletes a batch of the one-time triggers whose time is long past, and gives how many. */
export async function pruneTriggers(sql: Sql, before: Instant): Promise<number> {
  const text = `delete from triggers where id = any(array(
    select id from triggers where ${HAS_ENDED} and at + max_late_seconds * 1000::bigint < $1 and at < $1 limit ${PRUNE_BATCH})) returning 1`;
  return (await sql.query(text, [before])).length;
}

/** Deletes a locked trigger with its steps. */
export async function deleteTrigger(sql: Sql, { id, owner }: TriggerRow): Promise<void> {
  await sql.query(
    `with in_chats as (delete from steps where subject in (select conversation_id || '.' || $1 from trigger_chats where trigger_id = $1)),
       own as (delete from steps where subject >= $2 collate "C" and subject < ($2 || '/') collate "C")
     delete from triggers where id = $1`,
    [id, `${owner}.${id}`],
  );
}

/** Deletes the trigger of a repeating reminder, whose chat is locked. */
export async function deleteTriggerOfCall(sql: Sql, callId: string): Promise<void> {
  for (const trigger of await sql.query<TriggerRow>('select * from triggers where call_id = $1 for update', [callId]))
    await deleteTrigger(sql, trigger);
}

/** Lists the calls that set a user's repeating reminders in a room. */
export async function repeatingCallsOf(sql: Sql, roomKey: string, userId: string): Promise<string[]> {
  const text = `select a.id from triggers t join action_calls a on a.id = t.call_id where t.conversation_id = $1 and a.user_id = $2`;
  return (await sql.query<{ id: string }>(text, [roomKey, userId])).map(({ id }) => id);
}

export interface ListedTrigger extends TriggerRow {
  personaId: string | null;
  roomId: string | null;
  userZone: string | null;
  /** In a room, the host's. */
  personaZone: string;
  firedWall: number | null;
  lastInChat: StoredOccurrence | null;
  /** Read only for a silence. */
  lastInboundAt: Instant | null;
}

export interface TriggerFilter extends Visibility {
  id?: string | undefined;
  personaId?: string | undefined;
  before?: string | undefined;
}

/** Lists triggers, newest first. The page is chosen before anything is joined to it. */
export function listTriggers(sql: Sql, filter: TriggerFilter, limit: number): Promise<ListedTrigger[]> {
  const { personaIds } = filter;
  const where = new Conditions([limit])
    .add('id = ?', filter.id)
    .add('id < ?', filter.before)
    .add('conversation_id = ?', filter.conversationId)
    .add('conversation_id = (select key from rooms where id = ?)', filter.roomId)
    .add('persona_key = (select key from personas where id = ?)', filter.personaId);
  if (personaIds) {
    const rooms = visibleRooms({ personaIds }, where.values);
    where.add(
      `(persona_key = any(array(select key from personas where id = any(?))) or conversation_id = any(array(${rooms})))`,
      personaIds,
    );
  }
  return sql.query(
    `select t.*, case when ro.id is null then p.id end as persona_id, ro.id as room_id, u.timezone as user_zone,
       p.timezone as persona_zone, tc.fired_wall, tc.last as last_in_chat,
       (select max(last_inbound_at) from user_participants
        where t.after_silence_seconds is not null and conversation_id = t.conversation_id) as last_inbound_at
     from (select * from triggers where ${where} order by id desc limit $1) t
       left join rooms ro on ro.key = t.conversation_id
       join personas p on p.key = coalesce(t.persona_key, ro.persona_keys[1])
       left join conversations c on c.id = t.conversation_id
       left join users u on u.id = c.user_id
       left join trigger_chats tc on tc.trigger_id = t.id and tc.conversation_id = t.conversation_id
     order by t.id desc`,
    where.values,
  );
}
