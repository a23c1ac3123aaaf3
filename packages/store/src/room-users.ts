// Who is admitted to a room. A user who is let go keeps the row, since the room still has their lines.
import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { lockUser } from './users.ts';

/**
 * Admits a user. `minor` is copied from the user's own row under its lock, so that a room of any size learns from one
 * index entry whether a minor takes part. `markMinor` keeps the copy true. What was said before counts as read.
 */
export async function admitUser(tx: Sql, roomKey: string, userId: string): Promise<void> {
  const { minor } = await lockUser(tx, userId);
  await tx.query(
    `insert into user_participants (conversation_id, user_id, admitted, minor, read_seq)
     values ($1, $2, true, $3, (select seq from conversations where id = $1))
     on conflict (conversation_id, user_id) do update set admitted = true, minor = $3, read_seq = excluded.read_seq`,
    [roomKey, userId, minor],
  );
}

/** Ends a user's admission, and tells whether there was one. */
export async function dismissUser(sql: Sql, roomKey: string, userId: string): Promise<boolean> {
  const text =
    'update user_participants set admitted = false where conversation_id = $1 and user_id = $2 and admitted returning 1';
  return (await sql.query(text, [roomKey, userId])).length > 0;
}

/** Tells a user's rooms whether the user is a minor. The caller has the user's lock. */
export async function markMinor(tx: Sql, userId: string, minor: boolean): Promise<void> {
  await tx.query('update user_participants set minor = $2 where user_id = $1 and admitted', [userId, minor]);
}

export interface RoomUserRow {
  userId: string;
  name: string | null;
  lastInboundAt: Instant | null;
}

export function listRoomUsers(sql: Sql, roomKey: string, afterId: string, limit: number): Promise<RoomUserRow[]> {
  return sql.query(
    `select user_id, coalesce(name, (select name from users where id = user_id)) as name, last_inbound_at
     from user_participants where conversation_id = $1 and user_id > $2 and admitted order by user_id limit $3`,
    [roomKey, afterId, limit],
  );
}
