import { createHash } from 'node:crypto';
import type { Instant, Key, Role } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';

/** Hashes a key or a token. They are long and random, so a fast hash is enough. */
export const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

export interface KeyRow extends Omit<Key, 'createdAt' | 'revokedAt'> {
  hash: string;
  createdAt: Instant;
  revokedAt: Instant | null;
}

const KEY = listColumns<KeyRow>({
  id: 'text',
  hash: 'text',
  hint: 'text',
  name: 'text',
  role: 'text',
  personaIds: 'text[]',
  requestsPerMinute: 'int',
  createdAt: 'bigint',
  revokedAt: 'bigint',
});

export async function insertKey(sql: Sql, key: KeyRow): Promise<void> {
  await sql.query(`insert into api_keys (${KEY.names}) values (${KEY.parameters(1)})`, KEY.valuesOf(key));
}

export function listKeys(sql: Sql, afterId: string, limit: number): Promise<KeyRow[]> {
  return sql.query(`select ${KEY.names} from api_keys where id > $1 order by id limit $2`, [afterId, limit]);
}

/** Revokes a key, and tells whether it exists. Revoking it again keeps the first time. */
export async function revokeKey(sql: Sql, id: string, now: Instant): Promise<boolean> {
  return (
    (await sql.query('update api_keys set revoked_at = coalesce(revoked_at, $2) where id = $1 returning 1', [id, now]))
      .length > 0
  );
}

export interface TokenRow {
  hash: string;
  keyId: string;
  userId: string;
  conversationId: string | null;
  /** A token names its room by the key, so that it never reaches a later room with the same id. */
  roomKey: string | null;
  personaIds: string[] | null;
  expiresAt: Instant;
}

const TOKEN = listColumns<TokenRow>({
  hash: 'text',
  keyId: 'text',
  userId: 'text',
  conversationId: 'text',
  roomKey: 'text',
  personaIds: 'text[]',
  expiresAt: 'bigint',
});

export async function insertToken(sql: Sql, token: TokenRow): Promise<void> {
  await sql.query(`insert into tokens (${TOKEN.names}) values (${TOKEN.parameters(1)})`, TOKEN.valuesOf(token));
}

// Looking up a key or a token also counts the request in its row, where every gateway sees the count.
const COUNT = 'minute_count = case when minute = $2 then minute_count + 1 else 1 end, minute = $2';

export async function useKey(
  sql: Sql,
  hash: string,
  minute: number,
): Promise<{ id: string; role: Role; personaIds: string[] | null; over: boolean | null } | undefined> {
  const [row] = await sql.query(
    `with counted as (update api_keys set ${COUNT} where hash = $1 and requests_per_minute is not null returning minute_count > requests_per_minute as over)
     select id, role, persona_ids, (select over from counted) from api_keys where hash = $1 and revoked_at is null`,
    [hash, minute],
  );
  return row as Awaited<ReturnType<typeof useKey>>;
}

type UsedToken = TokenRow & { minuteCount: number; roomId: string | null };

/** Finds a token that is in force. One that was made for a room ends with that room. */
export async function useToken(sql: Sql, hash: string, minute: number, now: Instant): Promise<UsedToken | undefined> {
  const rows = await sql.query<UsedToken>(
    `update tokens set ${COUNT} where hash = $1 and expires_at > $3
       and not exists (select from api_keys where id = key_id and revoked_at is not null)
       and (room_key is null or exists (select from rooms where key = room_key))
     returning *, (select id from rooms where key = room_key) as room_id`,
    [hash, minute, now],
  );
  return rows[0];
}

/** Counts a crisis message that came over the limit of a key or of one of its tokens, and gives this minute's count. */
export async function countCrisisOverLimit(sql: Sql, keyId: string, minute: number): Promise<number> {
  const [row] = await sql.query<{ minuteCount: number }>(
    `insert into crises_over_limit as known values ($1, $2, 1) on conflict (key_id) do update
       set minute_count = case when known.minute >= $2 then known.minute_count + 1 else 1 end, minute = greatest(known.minute, $2)
     returning minute_count`,
    [keyId, minute],
  );
  return row?.minuteCount ?? 1;
}

/** A direct chat has both a persona and a user. A room has neither, and a seat has only its persona. */
export interface Owner {
  personaId: string | null;
  userId: string | null;
  conversationId: string;
}

const CONVERSATION_OF = {
  conversation: '$1',
  turn: '(select conversation_id from turns where id = $1)',
  message: '(select conversation_id from messages where id = $1)',
  call: '(select conversation_id from action_calls where id = $1)',
  flag: '(select conversation_id from events where id = $1)',
};

export async function ownerOf(sql: Sql, what: keyof typeof CONVERSATION_OF, id: string): Promise<Owner | undefined> {
  const text = `select p.id as persona_id, user_id, c.id as conversation_id from conversations c left join personas p on p.key = persona_key where c.id = ${CONVERSATION_OF[what]}`;
  return (await sql.query<Owner>(text, [id]))[0];
}

/** Deletes a user's tokens, and takes the user's id out of the audit log. */
export async function eraseAccess(sql: Sql, userId: string): Promise<void> {
  await sql.query(
    'with revoked as (delete from tokens where user_id = $1) update audit set user_id = null where user_id = $1',
    [userId],
  );
}
