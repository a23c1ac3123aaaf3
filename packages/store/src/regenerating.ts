// Finding a reply, and giving what it answered to a new turn. The caller has the conversation's lock.
import type { Instant } from '@kith/contracts';
import type { Report } from '@kith/core';
import type { Sql } from './database/database.ts';
import type { MessageRow } from './messages.ts';
import { isSeat } from './seats.ts';

/** No index finds a turn's messages, so they are looked for among this many of the newest. */
const NEWEST = 1000;

const LATEST = `(select id, seq, author, persona_id, turn_id, deleted_at from messages
  where conversation_id = $1 order by seq desc limit ${NEWEST}) latest`;

export type LatestLine = Pick<MessageRow, 'id' | 'author' | 'personaId' | 'turnId'>;

/** Lists who wrote the latest messages, newest first. Notices and deleted messages are left out. */
export function latestLines(sql: Sql, conversationId: string): Promise<LatestLine[]> {
  return sql.query(
    `select id, author, persona_id, turn_id from ${LATEST} where author <> 'system' and deleted_at is null order by seq desc`,
    [conversationId],
  );
}

/** Gives the messages that one turn settled to another, marked so that they are not reported as settled again. Gives how many. */
export async function handOverSettled(sql: Sql, seatId: string, fromTurnId: string, toTurnId: string): Promise<number> {
  if (isSeat(seatId)) {
    // A helpline's cue only says whom the turn serves, so it stays settled.
    const cues = await sql.query<{ settled: boolean }>(
      `update cues set turn_id = $2, was_settled = true, settled = m.author = 'system' from messages m
       where cues.turn_id = $1 and m.id = message_id and not m.hidden and not refused and m.status <> 'undelivered' returning settled`,
      [fromTurnId, toTurnId],
    );
    return cues.filter(({ settled }) => !settled).length;
  }
  const rows = await sql.query(
    `update messages set turn_id = $3, was_settled = true, status = 'read'
     where id = any(array(select id from ${LATEST} where author = 'user' and turn_id = $2)) and not hidden returning 1`,
    [seatId, fromTurnId, toTurnId],
  );
  return rows.length;
}

/** Has a call reported again, since the reply that told of it is gone. It changes nothing if the call has moved on. */
export async function markUnreported(sql: Sql, { id, unreported }: Report): Promise<void> {
  await sql.query(
    `update action_calls set unreported = $2, shown_until = ${Number.MAX_SAFE_INTEGER}
     where id = $1 and unreported is null and $2 in (status, 'reminder')`,
    [id, unreported],
  );
}

/** Deletes the leave that a persona announced at an instant, and gives the ids of its overrides. */
export async function deleteLeave(sql: Sql, seatId: string, startsAt: Instant): Promise<number[]> {
  const text = "delete from overrides where conversation_id = $1 and source = 'tool' and starts_at = $2 returning id";
  return (await sql.query<{ id: number }>(text, [seatId, startsAt])).map(({ id }) => id);
}
