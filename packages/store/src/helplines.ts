import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/** Tells whether a direct chat or a room has had crisis resources since that time. */
export async function hasHelplineSince(sql: Sql, conversationId: string, since: Instant): Promise<boolean> {
  const text = "select from messages where conversation_id = $1 and at > $2 and kind = 'crisis' limit 1";
  return (await sql.query(text, [conversationId, since])).length > 0;
}

/** Gives the time of a chat's last helpline, or null if it has had none after `since`. */
export async function lastHelplineAt(sql: Sql, conversationId: string, since: Instant): Promise<Instant | null> {
  const text = "select max(at) as at from messages where conversation_id = $1 and at > $2 and kind = 'crisis'";
  return (await sql.query<{ at: Instant | null }>(text, [conversationId, since]))[0]?.at ?? null;
}

/** Lists the users who were sent crisis resources in a room after `seq`. */
export async function usersSentHelp(sql: Sql, roomKey: string, seq: number): Promise<string[]> {
  const rows = await sql.query<{ userId: string }>(
    `select user_id from messages where conversation_id = $1 and seq > $2 and kind = 'crisis' and user_id is not null
     group by user_id order by max(seq)`,
    [roomKey, seq],
  );
  return rows.map(({ userId }) => userId);
}
