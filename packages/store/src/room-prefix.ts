// Finding rooms, and their events, by the start of the room's id.
import { LIMITS } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';

/** This sorts after every id's rest, since it is the last character, more often than an id has characters. */
const PAST_ANY_ID = '\u{10FFFF}'.repeat(LIMITS.id + 1);

/**
 * Gives the arguments of `Conditions.add` that keep the rooms whose id begins with a prefix. A range takes the
 * `rooms_by_id_prefix` index in a prepared statement too, and gives no character a meaning.
 */
export function beginsWith(column: string, prefix: string | undefined): [string, ...unknown[]] {
  return [`${column} collate "C" >= ? and ${column} collate "C" < ?`, prefix, `${prefix}${PAST_ANY_ID}`];
}

/** Tells whether more than `most` rooms have a prefix, without counting further. */
export async function hasMoreRooms(sql: Sql, prefix: string, most: number): Promise<boolean> {
  const where = new Conditions([most]).add(...beginsWith('id', prefix));
  const text = `select from rooms where ${where} order by id collate "C" offset $1 limit 1`;
  return (await sql.query(text, where.values)).length > 0;
}

/** Lists the room events in a stretch of the log, in order, each with its room's key. */
export function roomEventPlaces(
  sql: Sql,
  after: number,
  through: number,
): Promise<{ position: number; key: string }[]> {
  return sql.query(
    `select position, conversation_id as key from events where position > $1 and position <= $2 and type like 'room.%'
     order by position`,
    [after, through],
  );
}
