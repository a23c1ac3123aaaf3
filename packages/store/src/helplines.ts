import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/** Tells whether a direct chat or a room has had crisis resources since that time. */
export async function hasHelplineSince(sql: Sql, conversationId: string, since: Instant): Promise<boolean> {
  const text = "select from messages where conversation_id = $1 and at > $2 and kind = 'crisis' limit 1";
  return (await sql.query(text, [conversationId, since])).length > 0;
}
