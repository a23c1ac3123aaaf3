import type { PastLine } from '@kith/core';
import type { Sql } from './database/database.ts';

export interface RecentLine extends PastLine {
  id: string;
  seq: number;
  turnId: string | null;
}

/** Lists who spoke to whom in a room's latest lines, oldest first. It reads no text. */
export async function recentLines(sql: Sql, roomKey: string, limit: number): Promise<RecentLine[]> {
  const lines = await sql.query<RecentLine>(
    `select id, seq, turn_id, at, user_id, persona_id, speaker_name as name,
       coalesce(to_personas, '{}') as to_personas, coalesce(to_users, '{}') as to_users
     from messages where conversation_id = $1 and author in ('user', 'persona') and status <> 'undelivered'
       and deleted_at is null
     order by at desc, seq desc limit $2`,
    [roomKey, limit],
  );
  return lines.reverse();
}
