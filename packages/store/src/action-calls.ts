import {
  type ActionCall,
  type CallQuery,
  DAY,
  type Instant,
  type Metadata,
  type Trigger,
  type Visibility,
} from '@kith/contracts';
import type { Report } from '@kith/core';
import { listColumns } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { onlyInVisibleRooms, ROOM_OF_SEAT, SEATS_OF_ROOM } from './seat-rooms.ts';
import { transcriptIn } from './seats.ts';

type Times = 'decidedAt' | 'expiresAt' | 'createdAt' | 'endedAt';

export interface CallRow extends Omit<ActionCall, Times | 'personaId' | 'userId' | 'roomId'> {
  /** In a room, the user whom the call was made for, if any. It is null in a direct chat. */
  userId: string | null;
  /** The name that this user goes by in the room. Only the calls that prompts show have it. */
  userName?: string | null;
  /** The trigger of the turn that made the call. */
  trigger: Trigger;
  seq: number;
  /** The action's id, or null if the model named no action that was on offer. */
  actionId: string | null;
  /** The metadata of the newest inbound message when the call was made. */
  metadata: Metadata;
  decidedAt: Instant | null;
  expiresAt: Instant | null;
  createdAt: Instant;
  endedAt: Instant | null;
  /** What the user has yet to be told: a status, or that the reminder is due. */
  unreported: Report['unreported'] | null;
  /** When a reminder is due, or `REPEATS`. */
  remindAt: Instant | null;
  /** The turn that a reminder has planned, until that falls due or is cancelled. */
  reminderTurnId: string | null;
  /** The run of a story that made the call, and that tells the user how it ended. */
  runId: string | null;
}

const CALL = listColumns<Omit<CallRow, 'userName'>>({
  id: 'text',
  conversationId: 'text',
  userId: 'text',
  turnId: 'text',
  trigger: 'text',
  seq: 'bigint',
  name: 'text',
  actionId: 'text',
  arguments: 'json',
  metadata: 'json',
  approval: 'text',
  status: 'text',
  result: 'text',
  error: 'text',
  attempts: 'int',
  decidedBy: 'text',
  decidedAt: 'bigint',
  expiresAt: 'bigint',
  createdAt: 'bigint',
  endedAt: 'bigint',
  unreported: 'text',
  remindAt: 'bigint',
  reminderTurnId: 'text',
  runId: 'text',
});

// Prompts show a call while it is open or unreported, so that no model makes it again, and for a day after that.
const ALWAYS = Number.MAX_SAFE_INTEGER;

/** The `remindAt` of a reminder that repeats. Prompts show a call until that time, and retention keeps it as long. */
export const REPEATS = Date.UTC(9999, 0);

export async function saveCall(sql: Sql, call: CallRow, now: Instant): Promise<void> {
  const shownUntil = call.unreported || call.endedAt === null ? ALWAYS : Math.max(now, call.remindAt ?? 0) + DAY;
  await sql.query(
    `insert into action_calls (shown_until, ${CALL.names}) values ($1, ${CALL.parameters(2)})
     on conflict (id) do update set (shown_until, ${CALL.names}) = ($1, ${CALL.parameters(2)})`,
    [shownUntil, ...CALL.valuesOf(call)],
  );
}

/** Records that the user was told of a call. It changes nothing if the call has something newer to report. */
export async function markReported(sql: Sql, { id, unreported }: Report, now: Instant): Promise<void> {
  await sql.query(
    `update action_calls set unreported = null,
       shown_until = case when ended_at is null then shown_until else greatest(remind_at, $3) + ${DAY} end
     where id = $1 and unreported = $2`,
    [id, unreported, now],
  );
}

export async function markReminderDue(sql: Sql, conversationId: string, turnId: string): Promise<void> {
  await sql.query(
    `update action_calls set unreported = 'reminder', reminder_turn_id = null, shown_until = ${ALWAYS}
     where conversation_id = $1 and reminder_turn_id = $2`,
    [conversationId, turnId],
  );
}

export async function markDueAgain(sql: Sql, id: string): Promise<void> {
  await sql.query(`update action_calls set unreported = 'reminder', shown_until = ${ALWAYS} where id = $1`, [id]);
}

/** Finds the call of a reminder that has planned this turn. */
export async function findReminderOfTurn(
  sql: Sql,
  conversationId: string,
  turnId: string,
): Promise<CallRow | undefined> {
  const text = 'select * from action_calls where conversation_id = $1 and reminder_turn_id = $2';
  return (await sql.query<CallRow>(text, [conversationId, turnId]))[0];
}

export async function hasUnreportedCalls(sql: Sql, conversationId: string): Promise<boolean> {
  const text = `select from action_calls where conversation_id = $1 and shown_until = ${ALWAYS} and unreported is not null limit 1`;
  return (await sql.query(text, [conversationId])).length > 0;
}

/**
 * Prompts show at most this many calls: enough for all that may wait, all reminders that may be set, and the latest
 * that have ended.
 */
const MOST_SHOWN = 50;

const callsQuery = (conversationId: string, now: string, whose: string): string =>
  `select *, case when user_id is not null then coalesce(
       (select name from user_participants where conversation_id = ${transcriptIn('made.conversation_id')} and user_id = made.user_id),
       (select name from users where id = made.user_id)) end as user_name
   from action_calls made where conversation_id = ${conversationId} and shown_until > ${now} and ${whose}
   order by shown_until desc, id desc limit ${MOST_SHOWN}`;

/**
 * Gives the SQL that selects the calls which prompts show. A call for a room's user is shown only while it is to be
 * reported, or the turn answers a line of that user.
 */
export const shownCallsQuery = (conversationId: string, now: string): string =>
  callsQuery(
    conversationId,
    now,
    `(user_id is null or unreported is not null or user_id in (select user_id from cues
      where turn_id = (select id from turns where conversation_id = ${conversationId} and is_open) and hop = 0))`,
  );

/** Lists the shown calls of one of a room's users, or with null all that the prompt shows. */
export function shownCalls(sql: Sql, conversationId: string, now: Instant, userId: string | null): Promise<CallRow[]> {
  return userId === null
    ? sql.query(shownCallsQuery('$1', '$2'), [conversationId, now])
    : sql.query(callsQuery('$1', '$2', 'user_id = $3'), [conversationId, now, userId]);
}

/** Lists a conversation's calls that wait or run. */
export function openCalls(sql: Sql, conversationId: string): Promise<CallRow[]> {
  return sql.query('select * from action_calls where conversation_id = $1 and ended_at is null order by id', [
    conversationId,
  ]);
}

/**
 * Erases what a conversation's searches found, and stops prompts from showing its finished calls. It is for when
 * something was forgotten.
 */
export async function hideCalls(sql: Sql, conversationId: string): Promise<void> {
  await sql.query(
    `update action_calls set result = case when name <> 'search_memory' then result end,
       shown_until = case when unreported is null and reminder_turn_id is null and remind_at is distinct from ${REPEATS}
         then 0 else shown_until end
     where conversation_id = $1 and ended_at is not null`,
    [conversationId],
  );
}

/**
 * Erases what searches found in all of a persona's conversations. It is for when one of the persona's own facts was
 * deleted.
 */
export async function clearSearches(sql: Sql, personaKey: string): Promise<void> {
  await sql.query(
    `update action_calls set result = null where name = 'search_memory' and result is not null
       and conversation_id in (select id from conversations where persona_key = $1)`,
    [personaKey],
  );
}

/** Erases what searches found in one conversation. It is for when one of its facts was corrected. */
export async function clearSearchesIn(sql: Sql, conversationId: string): Promise<void> {
  await sql.query("update action_calls set result = null where name = 'search_memory' and conversation_id = $1", [
    conversationId,
  ]);
}

export interface ListedCall extends CallRow {
  /** Set once a call that may not be repeated has been sent. After this time, its answer counts as lost. */
  answerBy: Instant | null;
  personaId: string;
  /** The direct chat's user. It is null in a room. */
  chatUserId: string | null;
  roomId: string | null;
}

const LISTED = `select a.*, p.id as persona_id, c.user_id as chat_user_id, ro.id as room_id
  from action_calls a join conversations c on c.id = a.conversation_id join personas p on p.key = c.persona_key ${ROOM_OF_SEAT}`;

export async function findCall(sql: Sql, id: string): Promise<ListedCall | undefined> {
  return (await sql.query<ListedCall>(`${LISTED} where a.id = $1`, [id]))[0];
}

export function listCalls(
  sql: Sql,
  filter: Visibility & Omit<CallQuery, 'limit' | 'cursor'>,
  beforeId: string,
  limit: number,
): Promise<ListedCall[]> {
  const where = new Conditions([beforeId, limit])
    .add('a.status = ?', filter.status)
    .add('a.approval = ?', filter.approval)
    .add('a.conversation_id = ?', filter.conversationId)
    .add(`a.conversation_id ${SEATS_OF_ROOM}`, filter.roomId)
    .add('(c.user_id = ? or a.user_id = ?)', filter.userId, filter.userId)
    .add('p.id = ?', filter.personaId)
    .add('p.id = any(?)', filter.personaIds);
  onlyInVisibleRooms(where, filter);
  return sql.query(`${LISTED} where a.id < $1 and ${where} order by a.id desc limit $2`, where.values);
}
