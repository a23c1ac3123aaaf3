import type { Instant, Message, Receipt } from '@kith/contracts';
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

export async function insertMessage(sql: Sql, m: MessageRow): Promise<void> {
  await sql.query(
    `insert into messages (id, conversation_id, seq, at, author, kind, text, attachments, context, metadata, status, read_at,
       turn_id, client_id, digest, receipt)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)`,
    [
      m.id,
      m.conversationId,
      m.seq,
      m.at,
      m.author,
      m.kind,
      m.text,
      JSON.stringify(m.attachments),
      m.context,
      JSON.stringify(m.metadata),
      m.status,
      m.readAt,
      m.turnId,
      m.clientId,
      m.digest,
      m.receipt && JSON.stringify(m.receipt),
    ],
  );
}

export async function findMessage(sql: Sql, id: string): Promise<MessageRow | undefined> {
  return (await sql.query<MessageRow>('select * from messages where id = $1', [id]))[0];
}

export async function findByClientId(
  sql: Sql,
  conversationId: string,
  clientId: string,
): Promise<MessageRow | undefined> {
  const text = 'select * from messages where conversation_id = $1 and client_id = $2';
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
  return sql.query(`select * from messages where ${UNSETTLED} and turn_id = $2 and not hidden order by seq`, [
    conversationId,
    turnId,
  ]);
}

export function inboundAfter(sql: Sql, conversationId: string, seq: number, limit: number): Promise<MessageRow[]> {
  return sql.query(
    "select * from messages where conversation_id = $1 and seq > $2 and author = 'user' and turn_id is not null order by seq limit $3",
    [conversationId, seq, limit],
  );
}

export async function markUndelivered(sql: Sql, id: string): Promise<void> {
  await sql.query("update messages set status = 'undelivered' where id = $1", [id]);
}

/** The latest of what was really said and has been dealt with, oldest first. */
export async function recentHistory(sql: Sql, conversationId: string, limit: number): Promise<MessageRow[]> {
  const rows = await sql.query<MessageRow>(
    `select * from messages where conversation_id = $1 and status in ('settled', 'sent') and author <> 'system' and not hidden
     order by at desc, seq desc limit $2`,
    [conversationId, limit],
  );
  return rows.reverse();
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
    `select * from messages where conversation_id = $1 and (at, seq) ${beyond} ($2, $3)
     order by at ${order}, seq ${order} limit $4`,
    [conversationId, ...(past ?? [edge, edge]), limit],
  );
}

export async function deleteMessagesSince(sql: Sql, conversationId: string, at: Instant): Promise<void> {
  await sql.query('delete from messages where conversation_id = $1 and at >= $2', [conversationId, at]);
}
