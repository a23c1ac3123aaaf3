import type { Instant, Message, Receipt } from '@kith/contracts';
import { columnsOf } from './database/columns.ts';
import type { Sql } from './database/database.ts';

export interface MessageRow extends Omit<Message, 'userId' | 'at' | 'readAt'> {
  conversationId: string;
  seq: number;
  at: Instant;
  readAt: Instant | null;
  context: string | null;
  digest: string | null;
  receipt: Receipt | null;
}

/** A message with its search terms, which are written and never read back. */
export type IndexedMessage = MessageRow & { terms: number[] };

const MESSAGE = columnsOf<MessageRow>(
  'id conversationId seq at author kind text attachments:json context metadata:json status readAt turnId clientId digest receipt:json',
  2,
);
const SELECT = `select ${MESSAGE.names} from messages`;

export async function insertMessage(sql: Sql, message: IndexedMessage): Promise<void> {
  await sql.query(`insert into messages (terms, ${MESSAGE.names}) values ($1, ${MESSAGE.places})`, [
    message.terms,
    ...MESSAGE.of(message),
  ]);
}

export async function insertMessages(sql: Sql, messages: IndexedMessage[]): Promise<void> {
  const rows = messages.map((message) => ({ ...MESSAGE.record(message), terms: message.terms }));
  await sql.query(
    `insert into messages (terms, ${MESSAGE.names}) select terms, ${MESSAGE.names} from jsonb_populate_recordset(null::messages, $1)`,
    [JSON.stringify(rows)],
  );
}

export function findAllByClientId(sql: Sql, conversationId: string, clientIds: string[]): Promise<MessageRow[]> {
  return sql.query(`${SELECT} where conversation_id = $1 and client_id = any($2)`, [conversationId, clientIds]);
}

/** What may be slept on. */
export function messagesAfter(sql: Sql, conversationId: string, seq: number, limit: number): Promise<MessageRow[]> {
  return sql.query(
    `${SELECT} where conversation_id = $1 and seq > $2 and author <> 'system' and status <> 'undelivered' and not hidden order by seq limit $3`,
    [conversationId, seq, limit],
  );
}

export async function findMessage(sql: Sql, id: string): Promise<MessageRow | undefined> {
  return (await sql.query<MessageRow>(`${SELECT} where id = $1`, [id]))[0];
}

export async function findByClientId(
  sql: Sql,
  conversationId: string,
  clientId: string,
): Promise<MessageRow | undefined> {
  const text = `${SELECT} where conversation_id = $1 and client_id = $2`;
  return (await sql.query<MessageRow>(text, [conversationId, clientId]))[0];
}

const UNSETTLED = "conversation_id = $1 and status in ('received', 'read')";

export type MessageRef = Pick<MessageRow, 'id' | 'clientId'>;

/** Messages that a provider refused are hidden from the new turn, which would else be refused too, and each one after it. */
export async function adoptUnsettled(sql: Sql, conversationId: string, turnId: string): Promise<void> {
  await sql.query(
    `update messages m set turn_id = $2,
       hidden = hidden or exists (select from turns where id = m.turn_id and id <> $2 and code = 'model_refused')
     where ${UNSETTLED}`,
    [conversationId, turnId],
  );
}

export function markRead(sql: Sql, conversationId: string, turnId: string, now: Instant): Promise<MessageRef[]> {
  return sql.query(
    `with marked as (
       update messages set status = 'read', read_at = $3 where ${UNSETTLED} and turn_id = $2 and read_at is null
       returning id, client_id, seq)
     select id, client_id from marked order by seq`,
    [conversationId, turnId, now],
  );
}

export function settleMessages(sql: Sql, conversationId: string, turnId: string): Promise<MessageRef[]> {
  return sql.query(
    `with settled as (update messages set status = 'settled' where ${UNSETTLED} and turn_id = $2 returning id, client_id, seq)
     select id, client_id from settled order by seq`,
    [conversationId, turnId],
  );
}

export function unsettledMessages(sql: Sql, conversationId: string, turnId: string): Promise<MessageRow[]> {
  return sql.query(`${SELECT} where ${UNSETTLED} and turn_id = $2 and not hidden order by seq`, [
    conversationId,
    turnId,
  ]);
}

export function inboundAfter(sql: Sql, conversationId: string, seq: number, limit: number): Promise<MessageRow[]> {
  return sql.query(
    `${SELECT} where conversation_id = $1 and seq > $2 and author = 'user' and turn_id is not null and not hidden order by seq limit $3`,
    [conversationId, seq, limit],
  );
}

export async function markUndelivered(sql: Sql, id: string): Promise<void> {
  await sql.query("update messages set status = 'undelivered' where id = $1", [id]);
}

/** Of the latest messages, those from `since` on, those after `afterSeq`, and at least `least`. */
interface Window {
  since: Instant;
  afterSeq: number;
  least: number;
}

/** The latest of what was really said and has been dealt with, oldest first, and whether there is more before it. */
export async function recentHistory(
  sql: Sql,
  conversationId: string,
  limit: number,
  window?: Window,
): Promise<{ messages: MessageRow[]; more: boolean }> {
  const rows = await sql.query<MessageRow & { total: number }>(
    `select * from (
       select *, row_number() over () as back, count(*) over () as total from (
         ${SELECT} where conversation_id = $1 and status in ('settled', 'sent') and author <> 'system' and not hidden
         order by at desc, seq desc limit $2) latest) numbered
     where at >= $3 or seq > $4 or back <= $5`,
    [conversationId, limit, window?.since ?? 0, window?.afterSeq ?? 0, window?.least ?? 0],
  );
  return { messages: rows.reverse(), more: (rows[0]?.total ?? 0) > rows.length };
}

export function listMessages(
  sql: Sql,
  conversationId: string,
  order: 'asc' | 'desc',
  past: [Instant, number] | undefined,
  limit: number,
): Promise<MessageRow[]> {
  const [beyond, edge] = order === 'asc' ? ['>', -1] : ['<', Number.MAX_SAFE_INTEGER];
  return sql.query(
    `${SELECT} where conversation_id = $1 and (at, seq) ${beyond} ($2, $3)
     order by at ${order}, seq ${order} limit $4`,
    [conversationId, ...(past ?? [edge, edge]), limit],
  );
}
