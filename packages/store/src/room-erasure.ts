// What a room holds on one user, and taking it out. Whoever calls a function that changes rows has the room's lock.
import type { Instant, Metadata } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { IS_POSTED, type MessageRow } from './messages.ts';
import { transcriptIn } from './seats.ts';

/** A user in a room. Each statement here has the two as $1 and $2. */
export interface UserInRoom {
  roomKey: string;
  userId: string;
}

/** Gives the SQL condition that a column has the id of one of the seats of the room $1. "." sorts right after "-". */
const isSeatOfRoom = (column: string): string =>
  `${column} > ($1 || '-') collate "C" and ${column} < ($1 || '.') collate "C"`;

/** The second test matches the condition of the `room_lines_to_users` index. */
const isTo = (userId: string): string => `to_users @> array[${userId}::text] and to_users <> '{}'`;

/** Lists the keys of the rooms that have anything of a user. A line or a fact may name one who was never admitted. */
export async function roomKeysOfUser(sql: Sql, userId: string): Promise<string[]> {
  const rows = await sql.query<{ key: string }>(
    `select key from rooms where key in (
       select conversation_id from user_participants where user_id = $1
       union select conversation_id from messages where user_id = $1
       union select conversation_id from messages where ${isTo('$1')}
       union select space from fact_index where user_id = $1
       union select ${transcriptIn('conversation_id')} from action_calls where user_id = $1) order by key`,
    [userId],
  );
  return rows.map(({ key }) => key);
}

export interface PlaceInRoom {
  id: string;
  name: string | null;
  admitted: boolean;
  userName: string | null;
}

/** Reads a room's id and name, with a user's admission and name there. */
export async function findPlaceInRoom(sql: Sql, { roomKey, userId }: UserInRoom): Promise<PlaceInRoom | undefined> {
  const [place] = await sql.query<PlaceInRoom>(
    `select ro.id, ro.name, coalesce(admitted, false) as admitted, up.name as user_name
     from rooms ro left join user_participants up on conversation_id = ro.key and user_id = $2 where ro.key = $1`,
    [roomKey, userId],
  );
  return place;
}

/** Lists a user's lines in a room and the notices for them, oldest first. */
export function everyLineOf(sql: Sql, { roomKey, userId }: UserInRoom): Promise<MessageRow[]> {
  const text =
    'select * from messages where conversation_id = $1 and user_id = $2 and deleted_at is null order by at, seq';
  return sql.query(text, [roomKey, userId]);
}

export interface ErasedLine {
  id: string;
  seq: number;
  at: Instant;
  /** What the line adds to its room's `searchSize`. */
  size: number;
}

/** Lists a user's newest lines and notices, until they reach `most.size` with `rowSize` counted for each row. */
export function newestLinesOf(
  sql: Sql,
  { roomKey, userId }: UserInRoom,
  most: { lines: number; size: number; rowSize: number },
): Promise<ErasedLine[]> {
  return sql.query(
    `select id, seq, at, size from (
       select *, sum(size) over (order by seq desc) - size as newer from (
         select id, seq, at, cardinality(terms) + $5::int as size from messages
         where conversation_id = $1 and user_id = $2 order by seq desc limit $3) newest) sized
     where newer < $4 order by seq desc`,
    [roomKey, userId, most.lines, most.size, most.rowSize],
  );
}

export async function hasLinesOf(sql: Sql, { roomKey, userId }: UserInRoom): Promise<boolean> {
  const text = 'select from messages where conversation_id = $1 and user_id = $2 limit 1';
  return (await sql.query(text, [roomKey, userId])).length > 0;
}

/** Finds the line whose metadata a room repeated at a `seq`: the newest that a user had posted by then. */
export async function newestPosted(
  sql: Sql,
  roomKey: string,
  seq: number,
): Promise<{ userId: string; metadata: Metadata } | undefined> {
  const text = `select user_id, metadata from messages where conversation_id = $1 and seq <= $2 and ${IS_POSTED}
    order by seq desc limit 1`;
  return (await sql.query<{ userId: string; metadata: Metadata }>(text, [roomKey, seq]))[0];
}

/** A cue that was deleted while its turn was still to be completed. */
export interface LostCue {
  seatId: string;
  turnId: string;
}

/** A settled cue counts too, since a turn that answers a helpline has no other. */
const IS_IN_USE = "(select state <> 'completed' from turns where id = turn_id)";

/** Deletes lines with their cues and vectors. Others' replies to them stay, as plain lines. */
export async function deleteLines(sql: Sql, ids: string[]): Promise<LostCue[]> {
  await sql.query('update messages set reply_to = null where reply_to = any($1)', [ids]);
  return sql.query(
    `with gone as (delete from messages where id = any($1))
     select * from (select distinct seat_id, turn_id from cues where message_id = any($1)) lost where ${IS_IN_USE}`,
    [ids],
  );
}

/** Deletes cues by which personas answer each other on a user's behalf. */
export function deleteRelays(
  sql: Sql,
  { roomKey, userId }: UserInRoom,
  limit: number,
): Promise<(LostCue & { isInUse: boolean })[]> {
  return sql.query(
    `delete from cues where ctid = any(array(
       select ctid from cues where user_id = $2 and hop > 0 and ${isSeatOfRoom('seat_id')} limit $3))
     returning seat_id, turn_id, ${IS_IN_USE} as is_in_use`,
    [roomKey, userId, limit],
  );
}

export async function hasCues(sql: Sql, turnId: string): Promise<boolean> {
  return (await sql.query('select from cues where turn_id = $1 limit 1', [turnId])).length > 0;
}

/** Takes a user out of the addressees of others' lines, and gives how many lines that was. */
export async function unaddress(sql: Sql, { roomKey, userId }: UserInRoom, limit: number): Promise<number> {
  // `|| ''` rules out the indexes on `conversation_id`, which would go through the whole transcript.
  const rows = await sql.query(
    `update messages set to_users = array_remove(to_users, $2) where id = any(array(
       select id from messages where ${isTo('$2')} and conversation_id || '' = $1 limit $3)) returning 1`,
    [roomKey, userId, limit],
  );
  return rows.length;
}

export interface LostCall {
  id: string;
  seatId: string;
  reminderTurnId: string | null;
}

/** Deletes calls that were made for a user, with their steps. */
export function deleteCallsFor(sql: Sql, { roomKey, userId }: UserInRoom, limit: number): Promise<LostCall[]> {
  return sql.query(
    `with gone as (
       delete from action_calls where id = any(array(
         select id from action_calls where user_id = $2 and ${isSeatOfRoom('conversation_id')} limit $3))
       returning id, conversation_id as seat_id, reminder_turn_id),
     stopped as (delete from steps where subject = any(array(select seat_id || '.' || id from gone)))
     select * from gone`,
    [roomKey, userId, limit],
  );
}

/** Erases what a room's open turns recalled, and what its `search_memory` calls found. */
export async function clearRecalled(sql: Sql, roomKey: string): Promise<void> {
  await sql.query(
    `with recalling as (update turns set recalled = null where ${isSeatOfRoom('conversation_id')} and is_open)
     update action_calls set result = null where ${isSeatOfRoom('conversation_id')} and name = 'search_memory' and result is not null`,
    [roomKey],
  );
}

/** Replaces a user's row by one that has only the id. While that is there, a repeated erasure comes back to the room. */
export async function blankParticipant(sql: Sql, { roomKey, userId }: UserInRoom): Promise<void> {
  await sql.query('delete from user_participants where conversation_id = $1 and user_id = $2', [roomKey, userId]);
  await sql.query('insert into user_participants (conversation_id, user_id) values ($1, $2)', [roomKey, userId]);
}

/** Deletes the row that `blankParticipant` left, unless the user has come back since. */
export async function deleteBlankParticipant(sql: Sql, { roomKey, userId }: UserInRoom): Promise<void> {
  await sql.query(
    'delete from user_participants where conversation_id = $1 and user_id = $2 and not admitted and last_inbound_at is null',
    [roomKey, userId],
  );
}

/** Deletes the traces of a seat's next few turns after the id `after`. Gives the last of those turns, if there is any. */
export async function deleteTracesAfter(
  sql: Sql,
  seatId: string,
  after: string,
  limit: number,
): Promise<string | undefined> {
  const [last] = await sql.query<{ id: string }>(
    `with batch as (select id from turns where conversation_id = $1 and id > $2 order by id limit $3),
       gone as (delete from traces where turn_id = any(array(select id from batch)))
     select id from batch order by id desc limit 1`,
    [seatId, after, limit],
  );
  return last?.id;
}
