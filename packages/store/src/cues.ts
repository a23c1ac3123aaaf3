// A cue gives a room's line to one persona's turn. A line may have several, so a cue holds what a direct chat's message
// holds itself: its turn, and whether it is read and settled.
import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

export interface Cue {
  seatId: string;
  messageId: string;
  turnId: string;
  seq: number;
  /** The user whom the turn serves: the line's writer, or whoever began the talk between personas. */
  userId: string | null;
  /** How many personas have answered each other before this: 0 for a user's line. */
  hop: number;
}

export async function insertCue(sql: Sql, { seatId, messageId, turnId, seq, userId, hop }: Cue): Promise<void> {
  await sql.query(
    'insert into cues (seat_id, message_id, turn_id, seq, user_id, hop) values ($1, $2, $3, $4, $5, $6)',
    [seatId, messageId, turnId, seq, userId, hop],
  );
}

/** The seat's unsettled lines, as a relation with the columns of `messages` that a turn reads. */
export const UNSETTLED_CUES = `(select m.id, m.client_id, q.turn_id, q.read_at, q.was_settled, m.seq, m.at, m.author, m.text, m.context,
      m.hidden or q.refused or m.status = 'undelivered' as hidden,
      m.attachments, m.user_id, m.persona_id, m.speaker_name, m.reply_to
    from cues q, lateral (select * from messages where id = q.message_id limit 1) m where q.seat_id = $1 and not q.settled) cued`;

/** `|| ''` rules out the primary key, with which Postgres may go through every cue that the seat has had. */
const THESE_CUES = "seat_id || '' = $1 and message_id = any($2)";

export async function markCuesRead(sql: Sql, seatId: string, ids: string[], now: Instant): Promise<void> {
  await sql.query(`update cues set read_at = $3 where ${THESE_CUES}`, [seatId, ids, now]);
}

export async function settleCues(sql: Sql, seatId: string, ids: string[]): Promise<void> {
  await sql.query(`update cues set settled = true where ${THESE_CUES}`, [seatId, ids]);
}

/** Moves a failed turn's cues to a new turn, and hides from this seat alone the lines that its provider refused. */
export async function adoptCues(sql: Sql, seatId: string, turnId: string): Promise<void> {
  await sql.query(
    `update cues q set turn_id = $2,
       refused = refused or exists (select from turns where id = q.turn_id and id <> $2 and code = 'model_refused')
     where seat_id = $1 and not settled`,
    [seatId, turnId],
  );
}

/** Lists a turn's cues in the order of their lines. */
export function cuesOfTurn(sql: Sql, turnId: string): Promise<Cue[]> {
  return sql.query('select * from cues where turn_id = $1 order by seq', [turnId]);
}
