// What a room keeps about each user's disclosure and helpline. The caller of each change has the room's lock.
import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/** Notes that the admitted users who had never been told, but for one, are told now. Tells whether there were any. */
export async function markReadersTold(sql: Sql, roomKey: string, exceptId: string, now: Instant): Promise<boolean> {
  const [row] = await sql.query<{ any: boolean }>(
    `with told as (update user_participants set disclosed_at = $3
       where conversation_id || '' = $1 and admitted and disclosed_at is null and user_id <> $2 returning 1)
     select exists (select from told) as any`,
    [roomKey, exceptId, now],
  );
  return row?.any === true;
}

/** Makes the disclosure due again for all of a room's users. */
export async function forgetDisclosures(sql: Sql, roomKey: string): Promise<void> {
  const text =
    'update user_participants set disclosed_at = null where conversation_id = $1 and disclosed_at is not null';
  await sql.query(text, [roomKey]);
}

/**
 * Notes that a user gets a helpline for their lines from `firstSeq` through `lastSeq`. Gives false, and notes nothing,
 * if they have had one for any of those lines or for a later one, or have been erased.
 */
export async function claimHelpline(
  sql: Sql,
  roomKey: string,
  userId: string,
  { firstSeq, lastSeq }: { firstSeq: number; lastSeq: number },
): Promise<boolean> {
  const text = `update user_participants set flagged_seq = $4
    where conversation_id = $1 and user_id = $2 and flagged_seq < $3 returning 1`;
  return (await sql.query(text, [roomKey, userId, firstSeq, lastSeq])).length > 0;
}

/** Lists those of these users who got a helpline for a line at `seq` or later, each with the newest such line. */
export function flaggedSince(
  sql: Sql,
  roomKey: string,
  userIds: string[],
  seq: number,
): Promise<{ userId: string; flaggedSeq: number }[]> {
  return sql.query(
    'select user_id, flagged_seq from user_participants where conversation_id = $1 and user_id = any($2) and flagged_seq >= $3',
    [roomKey, userIds, seq],
  );
}

/** Lists the personas that were given any of these lines, each with the turn that got it. The newest line is first. */
export function cuedWith(sql: Sql, messageIds: string[]): Promise<{ personaKey: string; turnId: string }[]> {
  return sql.query(
    `select (select persona_key from conversations where id = seat_id), turn_id from cues
     where message_id = any($1) order by seq desc, turn_id`,
    [messageIds],
  );
}
