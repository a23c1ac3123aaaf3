import type { Sql } from './database/database.ts';

/** Lists the users who were sent crisis resources in a room after `seq`. */
export async function usersSentHelp(sql: Sql, roomKey: string, seq: number): Promise<string[]> {
  const rows = await sql.query<{ userId: string }>(
    `select user_id from messages where conversation_id = $1 and seq > $2 and kind = 'crisis' and user_id is not null
     group by user_id order by max(seq)`,
    [roomKey, seq],
  );
  return rows.map(({ userId }) => userId);
}
