import type { Feedback, Instant, NewFeedback } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { IS_READABLE, type MessageRow, WHOLE_TEXT } from './messages.ts';

export type FeedbackRow = Omit<Feedback, 'at'> & { at: Instant };

const SELECT = `select f.id, f.message_id, m.turn_id, f.conversation_id, p.id as persona_id, c.user_id, f.variant,
    case when not m.hidden then m.text end as text, f.rating, f.note, f.better, f.at
  from feedback f join conversations c on c.id = f.conversation_id join personas p on p.key = f.persona_key
    join messages m on m.id = f.message_id`;

/**
 * Stores a message's feedback, or replaces it under the id that it has. A note that is given again unchanged keeps its
 * state, so a repeated request cannot make it count twice.
 */
export async function putFeedback(
  sql: Sql,
  { id, messageId, rating, note, better, at }: NewFeedback & Pick<FeedbackRow, 'id' | 'messageId' | 'at'>,
): Promise<void> {
  await sql.query(
    `insert into feedback (id, message_id, conversation_id, persona_key, variant, rating, note, note_state, better, at)
     select $1, m.id, c.id, c.persona_key, m.variant, $3, $4, $5, $6, $7
     from messages m join conversations c on c.id = m.conversation_id where m.id = $2 and m.deleted_at is null
     on conflict (message_id) do update
       set rating = excluded.rating, note = excluded.note, better = excluded.better, at = excluded.at,
         note_state = case when feedback.note = excluded.note then feedback.note_state else excluded.note_state end`,
    [id, messageId, rating, note ?? null, note === undefined ? null : 'new', better ?? null, at],
  );
}

export async function findFeedback(sql: Sql, messageId: string): Promise<FeedbackRow | undefined> {
  return (await sql.query<FeedbackRow>(`${SELECT} where f.message_id = $1`, [messageId]))[0];
}

/** Deletes a message's feedback, and tells whether there was any. */
export async function deleteFeedback(sql: Sql, messageId: string): Promise<boolean> {
  return (await sql.query('delete from feedback where message_id = $1 returning 1', [messageId])).length > 0;
}

export interface FeedbackFilter {
  personaId?: string | undefined;
  personaIds?: string[] | undefined;
  userId?: string | undefined;
  conversationId?: string | undefined;
  variant?: string | undefined;
  rating?: Feedback['rating'] | undefined;
}

/** Gives a list's conditions. Its first value is the limit. */
function conditionsOf(filter: FeedbackFilter, beforeId: string | undefined, limit: number): Conditions {
  return new Conditions([limit])
    .add('f.id < ?', beforeId)
    .add('f.persona_key = (select key from personas where id = ?)', filter.personaId)
    .add('f.persona_key in (select key from personas where id = any(?))', filter.personaIds)
    .add('f.conversation_id in (select id from conversations where user_id = ?)', filter.userId)
    .add('f.conversation_id = ?', filter.conversationId)
    .add('f.variant = ?', filter.variant)
    .add('f.rating = ?', filter.rating);
}

export function listFeedback(
  sql: Sql,
  filter: FeedbackFilter,
  beforeId: string | undefined,
  limit: number,
): Promise<FeedbackRow[]> {
  const where = conditionsOf(filter, beforeId, limit);
  const page = `select f.id from feedback f where ${where} order by f.id desc limit $1`;
  return sql.query(`${SELECT} where f.id = any(array(${page})) order by f.id desc`, where.values);
}

/** Lists the ids of feedback that has a better reply, newest first. */
export async function listCorrectionIds(
  sql: Sql,
  filter: FeedbackFilter,
  beforeId: string | undefined,
  limit: number,
): Promise<string[]> {
  const where = conditionsOf(filter, beforeId, limit);
  const rows = await sql.query<{ id: string }>(
    `select f.id from feedback f where f.better is not null and ${where} order by f.id desc limit $1`,
    where.values,
  );
  return rows.map(({ id }) => id);
}

/** A reply, the chat that led to it, and what should have been said. */
export interface Correction {
  chat: Pick<MessageRow, 'author' | 'text'>[];
  bubbles: string[];
  better: string;
}

/** No index finds a turn's messages, so a reply's bubbles are looked for among this many on each side of the rated one. */
const NEIGHBOURS = 20;

const neighbours = (side: '<' | '>=', order: 'asc' | 'desc'): string =>
  `(select id, turn_id, at, seq, text, hidden from messages
    where conversation_id = m.conversation_id and seq ${side} m.seq and author = 'persona' and deleted_at is null
    order by seq ${order} limit ${NEIGHBOURS})`;

/**
 * Reads a correction, with up to `most.messages` of the chat. No older message is read once the newer ones have
 * `most.bytes`. Gives undefined if the feedback is gone or has changed, or if a bubble of its reply is hidden.
 */
export async function findCorrection(
  sql: Sql,
  id: string,
  most: { messages: number; bytes: number },
): Promise<Correction | undefined> {
  const [row] = await sql.query<Correction>(
    `select f.better, reply.bubbles, (
       select coalesce(jsonb_agg(jsonb_build_object('author', author, 'text', ${WHOLE_TEXT}) order by at, seq), '[]')
       from (select *, sum(size) over (order by at desc, seq desc) - size as newer
         from (select at, seq, author, text, attachments, octet_length(text) + pg_column_size(attachments) as size
           from messages where conversation_id = m.conversation_id and (at, seq) < (reply.at, reply.seq)
             and ${IS_READABLE}
           order by at desc, seq desc limit $2) latest) sized
       where newer < $3) as chat
     from feedback f join messages m on m.id = f.message_id,
       lateral (select jsonb_agg(text order by seq) as bubbles, min(at) as at, min(seq) as seq, bool_or(hidden) as hidden
         from (${neighbours('<', 'desc')} union all ${neighbours('>=', 'asc')}) near
         where near.id = m.id or near.turn_id = m.turn_id) reply
     where f.id = $1 and f.better is not null and not reply.hidden`,
    [id, most.messages, most.bytes],
  );
  return row;
}
