import type { ActionCall, CallQuery, Instant, Metadata, Reach, Trigger } from '@kith/contracts';
import { columnsOf } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';

type Times = 'decidedAt' | 'expiresAt' | 'createdAt' | 'endedAt';

export interface CallRow extends Omit<ActionCall, Times | 'personaId' | 'userId'> {
  /** Of its turn. */
  trigger: Trigger;
  seq: number;
  /** Its name is that of an action that was on offer. */
  known: boolean;
  /** The newest inbound message's, when it was made. */
  metadata: Metadata;
  decidedAt: Instant | null;
  expiresAt: Instant | null;
  createdAt: Instant;
  endedAt: Instant | null;
  /** Prompts tell of it until then. */
  shownUntil: Instant;
  /** The turn that a reminder has planned, until that is cancelled. */
  reminderTurnId: string | null;
}

const CALL = columnsOf<CallRow>(
  `id conversationId turnId trigger seq name known arguments:json metadata:json approval status result error attempts decidedBy
   decidedAt expiresAt createdAt endedAt shownUntil reminderTurnId`,
  1,
);

export async function saveCall(sql: Sql, call: CallRow): Promise<void> {
  await sql.query(
    `insert into action_calls (${CALL.names}) values (${CALL.places})
     on conflict (id) do update set (${CALL.names}) = (${CALL.places})`,
    CALL.of(call),
  );
}

/** Enough for all that may wait, all reminders that may be set, and the latest that have ended. */
const MOST_SHOWN = 40;

/** A query for the calls that prompts tell of. */
export const shownCallsQuery = (conversationId: string, now: string): string =>
  `select * from action_calls where conversation_id = ${conversationId} and shown_until > ${now} order by shown_until desc, id desc limit ${MOST_SHOWN}`;

export function shownCalls(sql: Sql, conversationId: string, now: Instant): Promise<CallRow[]> {
  return sql.query(shownCallsQuery('$1', '$2'), [conversationId, now]);
}

/**
 * After something is forgotten: what searches found goes, and prompts stop telling of calls that have ended. The open
 * turn still knows its own, so that it does not make them again, and reminders stay.
 */
export async function hideCalls(sql: Sql, conversationId: string, openTurnId: string | null): Promise<void> {
  await sql.query(
    `update action_calls set result = case when name <> 'search_memory' then result end,
       shown_until = case when reminder_turn_id is not null or turn_id = $2 then shown_until else 0 end
     where conversation_id = $1 and ended_at is not null`,
    [conversationId, openTurnId],
  );
}

export interface ListedCall extends CallRow {
  personaId: string;
  userId: string;
}

const LISTED = `select a.*, p.id as persona_id, c.user_id
  from action_calls a join conversations c on c.id = a.conversation_id join personas p on p.key = c.persona_key`;

export async function findCall(sql: Sql, id: string): Promise<ListedCall | undefined> {
  return (await sql.query<ListedCall>(`${LISTED} where a.id = $1`, [id]))[0];
}

export function listCalls(
  sql: Sql,
  filter: Reach & Omit<CallQuery, 'limit' | 'cursor'>,
  beforeId: string,
  limit: number,
): Promise<ListedCall[]> {
  const where = new Conditions([beforeId, limit])
    .add('a.status = ?', filter.status)
    .add('a.approval = ?', filter.approval)
    .add('a.conversation_id = ?', filter.conversationId)
    .add('c.user_id = ?', filter.userId)
    .add('p.id = ?', filter.personaId)
    .add('p.id = any(?)', filter.personaIds);
  return sql.query(`${LISTED} where a.id < $1 and ${where} order by a.id desc limit $2`, where.values);
}
