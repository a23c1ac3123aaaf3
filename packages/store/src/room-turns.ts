// The turns of a room's seats: whom each serves, and the ones that an operator has asked for.
import type { DueStep, Instant } from '@kith/contracts';
import type { Turn } from '@kith/core';
import type { Sql } from './database/database.ts';
import { STEP_COLUMNS } from './steps.ts';
import { fromStoredTurn } from './turn-progress.ts';

/**
 * The SQL for the user whom the turn `t` of a seat serves. That is the writer of its newest line from a user, or else
 * whoever began the talk between personas, or else the user of a call that it reports. `paidFor` overrides them all.
 */
export const SERVED_USER = `case when t.progress->>'paidFor' is not null then coalesce(
    (select user_id from cues where seat_id = t.conversation_id and message_id = t.progress->>'paidFor'),
    (select user_id from action_calls where id = t.progress->>'paidFor'))
  else coalesce(
    (select user_id from cues where turn_id = t.id and user_id is not null order by hop > 0, seq desc limit 1),
    (select user_id from action_calls where conversation_id = t.conversation_id and t.is_open and unreported is not null
      and shown_until = ${Number.MAX_SAFE_INTEGER} order by id limit 1),
    (select user_id from action_calls where id = t.progress->'reports'->0->>'id')) end`;

/** Someone who waits for a seat's persona, with the id of a line or a call of theirs. `userId` is null for the operator. */
export interface Payer {
  paidFor: string;
  userId: string | null;
  tier: string | null;
}

/** Lists up to `limit` of those whose line a seat has yet to answer or whose call it has yet to report, latest first. */
export function payersOf(sql: Sql, seatId: string, limit: number): Promise<Payer[]> {
  return sql.query(
    `select user_id, (array_agg(id order by seq desc))[1] as paid_for, (select tier from users where id = user_id) as tier
     from (select message_id as id, user_id, seq from cues where seat_id = $1 and not settled
       union all select id, user_id, seq from action_calls where conversation_id = $1 and unreported is not null) waiting
     group by user_id order by max(seq) desc limit $2`,
    [seatId, limit],
  );
}

export async function moveCues(sql: Sql, fromTurnId: string, toTurnId: string): Promise<void> {
  await sql.query('update cues set turn_id = $2 where turn_id = $1', [fromTurnId, toTurnId]);
}

/** Moves the lines of all users but one, or with null of all users, to another turn. */
export async function moveCuesOfOthers(
  sql: Sql,
  fromTurnId: string,
  toTurnId: string,
  userId: string | null,
): Promise<void> {
  const text = 'update cues set turn_id = $2 where turn_id = $1 and hop = 0 and user_id is distinct from $3';
  await sql.query(text, [fromTurnId, toTurnId, userId]);
}

export type SeatTurn = Turn & { conversationId: string };

/** Lists a seat's turns that have not ended, whether or not they are open. */
export async function unendedTurns(sql: Sql, seatId: string): Promise<Turn[]> {
  const text = 'select * from turns where conversation_id = $1 and ended_at is null order by id';
  return (await sql.query<Turn>(text, [seatId])).map((row) => fromStoredTurn(row));
}

/** Lists the turns of these seats that an operator has asked for and that have not ended. They have an index of their own. */
export async function requestedTurns(sql: Sql, seatIds: string[]): Promise<SeatTurn[]> {
  const text = "select * from turns where conversation_id = any($1) and ended_at is null and trigger = 'operator'";
  return (await sql.query<SeatTurn>(text, [seatIds])).map((row) => fromStoredTurn(row));
}

export async function findNamedTurnIn(
  sql: Sql,
  seatIds: string[],
  clientId: string,
): Promise<{ id: string; digest: string } | undefined> {
  const text = 'select id, digest from turns where conversation_id = any($1) and client_id = $2';
  return (await sql.query<{ id: string; digest: string }>(text, [seatIds, clientId]))[0];
}

/**
 * Makes the turns that wait for a budget in a user's rooms due. It first waits for the transitions under way, since one
 * that has read the user's old tier may be about to put its turn off. The caller must not have the user's lock, which
 * admitting a user takes after a room's.
 */
export async function wakeTurnsInRoomsOf(tx: Sql, userId: string, now: Instant): Promise<DueStep[]> {
  const locked = await tx.query<{ id: string }>(
    `select id from conversations where persona_key is null
       and id in (select conversation_id from user_participants where user_id = $1) order by id for no key update`,
    [userId],
  );
  if (locked.length === 0) return [];
  return tx.query(
    `update steps set revision = nextval('revisions'), due_at = $2 where kind = 'recall' and due_at > $2 and subject = any(array(
       select conversation_id from turns where is_open and progress->>'overBudgetUntil' is not null
         and conversation_id in (select key || '-' || unnest(persona_keys) from rooms where key = any($1))))
     returning ${STEP_COLUMNS}`,
    [locked.map(({ id }) => id), now],
  );
}
