// What memory needs to know of a room's people, and of the direct chats that read their lines.
import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { traceHasAny } from './traces.ts';

/** The SQL condition that the user `up` has a line in any room. It costs one look at an index. */
export const HAS_ROOM_LINES = 'exists (select from messages where user_id = up.user_id)';

/** Only this many of a user's latest rooms are checked for a persona's seat. */
const ROOMS_CHECKED = 1000;

export interface SharedRoom {
  key: string;
  name: string | null;
}

/** Lists the rooms in which a user has written and a persona has a seat, those with the user's latest line first. */
export function sharedRooms(sql: Sql, userId: string, personaKey: string, limit: number): Promise<SharedRoom[]> {
  return sql.query(
    `select key, name from (
       select conversation_id, last_inbound_at from user_participants
       where user_id = $1 and starts_with(conversation_id || '', 'room_') and last_inbound_at is not null
       order by last_inbound_at desc limit ${ROOMS_CHECKED}) latest,
       lateral (select * from rooms where key = conversation_id limit 1) ro
     where $2 = any(persona_keys) order by last_inbound_at desc, key limit $3`,
    [userId, personaKey, limit],
  );
}

/** Gives the names that these users go by in a room. A user who has never been in it is missing. */
export async function namesInRoom(sql: Sql, roomKey: string, userIds: string[]): Promise<Map<string, string | null>> {
  if (userIds.length === 0) return new Map();
  const rows = await sql.query<{ userId: string; name: string | null }>(
    `select user_id, coalesce(name, (select name from users where id = user_id)) as name from unnest($2::text[]) wanted,
       lateral (select * from user_participants where conversation_id = $1 and user_id = wanted limit 1) up`,
    [roomKey, [...new Set(userIds)]],
  );
  return new Map(rows.map(({ userId, name }) => [userId, name]));
}

/**
 * Finds a few users of a room whose first name is one of these words. The condition is that of `room_users_by_name`, and
 * `|| ''` rules out the primary key, by which Postgres would go through the users of every room.
 */
export async function usersCalled(sql: Sql, roomKey: string, words: string[], limit: number): Promise<string[]> {
  const rows = await sql.query<{ userId: string }>(
    `select user_id from unnest($2::text[]) word, lateral (
       select user_id, last_inbound_at from user_participants where starts_with(conversation_id || '', 'room_')
         and conversation_id || ' ' || lower(split_part(name, ' ', 1)) = $1 || ' ' || lower(word) limit $3) named
     order by last_inbound_at desc nulls last, user_id limit $3`,
    [roomKey, words, limit],
  );
  return [...new Set(rows.map(({ userId }) => userId))];
}

export interface PastUser {
  userId: string;
  name: string | null;
  lastInboundAt: Instant;
}

/** Notes the writers of a room's imported lines, so that erasure finds them. It admits nobody, and replaces no name. */
export async function addPastUsers(sql: Sql, roomKey: string, users: PastUser[]): Promise<void> {
  await sql.query(
    `insert into user_participants as up (conversation_id, user_id, name, last_inbound_at)
     select $1, * from unnest($2::text[], $3::text[], $4::bigint[])
     on conflict (conversation_id, user_id) do update
       set name = coalesce(up.name, excluded.name), last_inbound_at = greatest(up.last_inbound_at, excluded.last_inbound_at)`,
    [
      roomKey,
      users.map(({ userId }) => userId),
      users.map(({ name }) => name),
      users.map((user) => user.lastInboundAt),
    ],
  );
}

/** Lists the direct chats of those who wrote these lines of a room. */
export async function chatsOfWriters(sql: Sql, messageIds: string[]): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `select id from conversations
     where user_id = any(array(select distinct user_id from messages where id = any($1) and author = 'user')) order by id`,
    [messageIds],
  );
  return rows.map(({ id }) => id);
}

/** Tells whether a direct chat's turns have recalled one of these lines, or have had a search whose result has `mark`. */
export async function hasRecalled(sql: Sql, chatId: string, messageIds: string[], mark: string): Promise<boolean> {
  const rows = await sql.query(
    `select from turns where conversation_id = $1
       and (exists (select from unnest($2::text[]) line where strpos(recalled::text, line) > 0)
         or exists (select from traces t where turn_id = turns.id and ${traceHasAny('$2')}))
     union all select from action_calls where conversation_id = $1 and name = 'search_memory' and strpos(result, $3) > 0 limit 1`,
    [chatId, messageIds, mark],
  );
  return rows.length > 0;
}
