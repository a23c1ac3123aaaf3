// What the choice of a room's next speaker reads, beside the room's latest lines.
import type { InRooms } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { IS_READABLE, type MessageRow, WHOLE_TEXT } from './messages.ts';

export interface Voice {
  key: string;
  id: string;
  version: number;
  displayName: string;
  inRooms: InRooms;
}

export function voicesOf(sql: Sql, personaKeys: string[]): Promise<Voice[]> {
  return sql.query('select key, id, version, display_name, in_rooms from personas where key = any($1)', [personaKeys]);
}

/** Lists the seats that have yet to answer a user's latest line. */
export async function seatsYetToAnswer(sql: Sql, roomKey: string, userId: string): Promise<string[]> {
  const rows = await sql.query<{ seatId: string }>(
    `select seat_id from cues where not settled and message_id =
       (select id from messages where user_id = $2 and conversation_id = $1 and author = 'user' and deleted_at is null
        order by seq desc limit 1)`,
    [roomKey, userId],
  );
  return rows.map(({ seatId }) => seatId);
}

/** Lists the subjects of a room's `speaker` steps. In byte order, a slash follows the dot that they all go on with. */
export async function pendingTies(sql: Sql, roomKey: string): Promise<string[]> {
  const rows = await sql.query<{ subject: string }>(
    "select subject from steps where subject > $1 || '.' and subject < $1 || '/' and kind || '' = 'speaker'",
    [roomKey],
  );
  return rows.map(({ subject }) => subject);
}

/** Lists the line with this `seq`, and its writer's later lines that are for nobody and that no persona has been given. */
export function unclaimedLines(
  sql: Sql,
  roomKey: string,
  seq: number,
): Promise<Pick<MessageRow, 'id' | 'seq' | 'userId'>[]> {
  return sql.query(
    `select id, seq, user_id from messages m
     where user_id = (select user_id from messages where conversation_id = $1 and seq = $2)
       and conversation_id = $1 and seq >= $2 and author = 'user' and not hidden
       and to_personas = '{}' and to_users = '{}' and not exists (select from cues where message_id = m.id)
     order by seq`,
    [roomKey, seq],
  );
}

/** Lists what was said in a room up to a `seq`, oldest first. */
export function spokenThrough(
  sql: Sql,
  roomKey: string,
  seq: number,
  limit: number,
): Promise<Pick<MessageRow, 'seq' | 'author' | 'speakerName' | 'text'>[]> {
  return sql.query(
    `select seq, author, speaker_name, ${WHOLE_TEXT} as text
     from (select * from messages
       where conversation_id = $1 and seq <= $2 and ${IS_READABLE}
       order by seq desc limit $3) m
     order by seq`,
    [roomKey, seq, limit],
  );
}
