// The messages that a turn has yet to answer. A direct chat marks them on their own rows, and a room on their cues.
import type { Instant } from '@kith/contracts';
import { adoptCues, markCuesRead, settleCues, UNSETTLED_CUES } from './cues.ts';
import type { Sql } from './database/database.ts';
import { type Mergeable, mergeableRead, mergeableWrite } from './database/mergeable.ts';
import type { HistoryLine } from './history.ts';
import { type MessageRow, SPEAKER } from './messages.ts';
import { quoteOf } from './quotes.ts';
import { isSeat } from './seats.ts';
import { ATTACHMENTS_BY_AGE, attachmentsWithin, shortened } from './shortening.ts';

const MARK_READ = mergeableWrite(
  { key: 1 },
  "update messages set status = 'read', read_at = $2::bigint from given where id = any($1::text[])",
);
const SETTLE = mergeableWrite(
  { key: 1 },
  "update messages set status = 'settled' from given where id = any($1::text[])",
);

const UNSETTLED = "conversation_id = $1 and status in ('received', 'read')";

/** A message that no turn has dealt with yet. In a room it may be another persona's. */
export type Unsettled = HistoryLine &
  Pick<MessageRow, 'clientId' | 'turnId' | 'readAt' | 'context'> & { hidden: boolean; wasSettled?: boolean };

/**
 * Moves a failed turn's messages to a new turn. Messages that a provider refused are hidden, since that turn and every
 * later one would otherwise be refused too.
 */
export async function adoptUnsettled(sql: Sql, seatId: string, turnId: string): Promise<void> {
  if (isSeat(seatId)) return adoptCues(sql, seatId, turnId);
  await sql.query(
    `update messages m set turn_id = $2,
       hidden = hidden or exists (select from turns where id = m.turn_id and id <> $2 and code = 'model_refused')
     where ${UNSETTLED}`,
    [seatId, turnId],
  );
}

export async function markRead(sql: Sql, seatId: string, ids: string[], now: Instant): Promise<void> {
  if (isSeat(seatId)) return markCuesRead(sql, seatId, ids, now);
  await sql.query(MARK_READ, [ids, now]);
}

export async function settleMessages(sql: Sql, seatId: string, ids: string[]): Promise<void> {
  if (isSeat(seatId)) return settleCues(sql, seatId, ids);
  await sql.query(SETTLE, [ids]);
}

/**
 * The characters that an unsettled message may keep. Any number of messages may wait, so only the newest get their full
 * room, and the oldest none.
 */
const ROOM_BY_AGE = `case when row_number() over newest <= 50 then $2::int
  when row_number() over newest <= 1000 then least($2::int, 400) else 0 end`;

const unsettledIn = (source: string): Mergeable =>
  mergeableRead(`select id, client_id, turn_id, read_at, hidden, was_settled, seq, at, author, ${SPEAKER},
    ${shortened('text', 'room')} as text, nullif(${shortened('context', 'room')}, '…') as context,
    ${attachmentsWithin('room')} as attachments, case when room > 0 then ${quoteOf('m.reply_to')} end as quote
  from (select id, client_id, turn_id, read_at, hidden, was_settled, seq, at, author, ${SPEAKER}, text, context, ${ATTACHMENTS_BY_AGE} as attachments,
      ${ROOM_BY_AGE} as room from ${source} window newest as (order by seq desc)) m order by seq`);

const UNSETTLED_IN_CHAT = unsettledIn(`messages where ${UNSETTLED}`);
const UNSETTLED_OF_SEAT = unsettledIn(UNSETTLED_CUES);

/**
 * Lists the unsettled messages of a direct chat or a seat, oldest first. Each has at most `room` characters of its text, and about as
 * many of its descriptions.
 */
export function unsettledMessages(sql: Sql, seatId: string, room = 2000): Promise<Unsettled[]> {
  return sql.query(isSeat(seatId) ? UNSETTLED_OF_SEAT : UNSETTLED_IN_CHAT, [seatId, room]);
}
