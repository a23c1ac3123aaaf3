import { LIMITS } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/**
 * Gives the SQL that counts the messages after a user's read mark, up to a limit. The inner limit bounds the work even
 * if most of them were undelivered, or were notices for other users.
 */
export const unreadAfter = (conversationId: string, userId: string, readSeq: string): string =>
  `(select least(count(*), ${LIMITS.unread}) from (
      select status, author, user_id from messages where conversation_id = ${conversationId} and seq > ${readSeq} and counts_as_unread
      order by seq desc limit ${2 * LIMITS.unread}) later
    where later.status <> 'undelivered' and (later.author <> 'system' or coalesce(later.user_id, ${userId}) = ${userId}))`;

export async function countUnread(sql: Sql, conversationId: string, userId: string, readSeq: number): Promise<number> {
  const text = `select ${unreadAfter('$1', '$2::text', '$3')} as count`;
  return (await sql.query<{ count: number }>(text, [conversationId, userId, readSeq]))[0]?.count ?? 0;
}

/** Finds the newest message up to a user's read mark, other than a room's notice for someone else. */
export async function lastReadMessageId(sql: Sql, conversationId: string, userId: string): Promise<string | null> {
  const [row] = await sql.query<{ id: string }>(
    `select id from messages where conversation_id = $1 and deleted_at is null and (author <> 'system' or coalesce(user_id, $2) = $2)
       and seq <= (select read_seq from user_participants where conversation_id = $1 and user_id = $2)
     order by seq desc limit 1`,
    [conversationId, userId],
  );
  return row?.id ?? null;
}
