// The ids that chat platforms gave messages. They go when the message's row does, which outlives a deleted message.
import type { Sql } from './database/database.ts';

/** Locks a message, deleted or not, so that its ids are added one at a time. Gives its conversation's id. */
export async function lockMessage(sql: Sql, messageId: string): Promise<string | undefined> {
  const text = 'select conversation_id from messages where id = $1 for no key update';
  return (await sql.query<{ conversationId: string }>(text, [messageId]))[0]?.conversationId;
}

export async function externalIdsOf(sql: Sql, messageId: string): Promise<string[]> {
  const text = 'select external_id from external_ids where message_id = $1 order by place';
  return (await sql.query<{ externalId: string }>(text, [messageId])).map(({ externalId }) => externalId);
}

interface ExternalId {
  messageId: string;
  externalId: string;
}

export async function insertExternalId(
  sql: Sql,
  { messageId, externalId, conversationId, place }: ExternalId & { conversationId: string; place: number },
): Promise<void> {
  const text = 'insert into external_ids (message_id, external_id, conversation_id, place) values ($1, $2, $3, $4)';
  await sql.query(text, [messageId, externalId, conversationId, place]);
}

/** Lists the external ids of a direct chat's messages, or with a `userId` those of that user's in a room. */
export function everyExternalId(sql: Sql, conversationId: string, userId?: string): Promise<ExternalId[]> {
  const ofUser = 'message_id = any(array(select id from messages where conversation_id = $1 and user_id = $2))';
  return sql.query(
    `select message_id, external_id from external_ids where ${userId === undefined ? 'conversation_id = $1' : ofUser}
     order by message_id, place`,
    userId === undefined ? [conversationId] : [conversationId, userId],
  );
}
