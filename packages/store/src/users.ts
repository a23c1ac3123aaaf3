import type { Instant, User } from '@kith/contracts';
import type { Sql } from './database/database.ts';

import { mergeableRead } from './database/merge.ts';

export const unknownUser = (id: string): User => ({
  id,
  name: null,
  timezone: null,
  locale: null,
  country: null,
  minor: false,
});

export async function findUser(sql: Sql, id: string): Promise<User | undefined> {
  return (await sql.query<User>('select * from users where id = $1', [id]))[0];
}

/** Makes the user if it is new, and locks it. */
export async function lockUser(sql: Sql, id: string): Promise<User> {
  const [user] = await sql.query(
    'insert into users (id) values ($1) on conflict (id) do update set id = $1 returning *',
    [id],
  );
  return user as User;
}

export async function updateUser(sql: Sql, { id, name, timezone, locale, country, minor }: User): Promise<void> {
  await sql.query('update users set (name, timezone, locale, country, minor) = ($2, $3, $4, $5, $6) where id = $1', [
    id,
    name,
    timezone,
    locale,
    country,
    minor,
  ]);
}

const THIS_MINUTE = mergeableRead(
  'select coalesce(sum(minute_count), 0) as count from conversations where user_id = $1 and (user_id, last_activity_at) >= ($1, $3::bigint) and minute = $2::int',
);

/** How many messages a user has sent in this minute, to all personas. */
export async function messagesThisMinute(
  sql: Sql,
  userId: string,
  minute: number,
  minuteStart: Instant,
): Promise<number> {
  const [row] = await sql.query<{ count: number }>(THIS_MINUTE, [userId, minute, minuteStart]);
  return row?.count ?? 0;
}

/** Gives the ids of the user's conversations, locked. */
export async function deleteUser(sql: Sql, id: string): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    'with gone as (delete from users where id = $1) select id from conversations where user_id = $1 order by id for update',
    [id],
  );
  return rows.map((row) => row.id);
}
