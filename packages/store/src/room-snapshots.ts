// Locking a room, and reading it as one of its seats has it.
import type { Instant, User } from '@kith/contracts';
import { CONVERSATION, type ConversationRow } from './conversations.ts';
import type { Sql } from './database/database.ts';
import { FLEET_LOCK } from './fleet.ts';
import { lifeWindow } from './lives.ts';
import { USER_PARTICIPANT, type UserParticipant } from './participants.ts';
import { SERVED_USER } from './room-turns.ts';
import { CAST, type CastMember, ROOM, type RoomRow } from './rooms.ts';
import { SEAT_COLUMNS, SEAT_JOINS, type SeatColumns, type SeatState, toSeatState } from './seat-state.ts';
import { isSeat, transcriptOf } from './seats.ts';
import { hasSilenceTrigger } from './trigger-chats.ts';
import { USER } from './users.ts';

export interface Room extends RoomRow {
  cast: CastMember[];
  /** An admitted user is a minor. */
  hasMinor: boolean;
  /** The host's, in which all the room's texts are indexed. */
  language: { locale: string; timezone: string };
}

/** A room as one of its users finds it. */
export interface RoomVisit {
  roomKey: string;
  userId: string;
}

/**
 * Locks a room, and gives its key if it exists. It also shares the locks of the fleet and of all its personas, since the
 * work may come to change any seat.
 */
export async function lockRoom(sql: Sql, key: string): Promise<string | undefined> {
  const [[row]] = await Promise.all([
    sql.query<{ id: string }>(
      `select id, pg_advisory_xact_lock_shared(${FLEET_LOCK}) from conversations where id = $1 for no key update`,
      [key],
    ),
    sql.query(
      `select count(pg_advisory_xact_lock_shared(hashtextextended(persona_key, 0)))
       from (select unnest(persona_keys) as persona_key from rooms where key = $1 order by 1) sorted`,
      [key],
    ),
  ]);
  return row?.id;
}

/** $4 is the room. $5 is the seat, or null for the host's. $6 is the user, or null for the one whom the seat's turn serves. */
const ROOM_SNAPSHOT = `select ${CONVERSATION.as('conversation', 'r')}, ${CONVERSATION.as('seat', 'c')}, ${ROOM.as('room', 'ro')},
    ${CAST} as "room.cast",
    (select json_build_object('locale', locale, 'timezone', timezone) from personas where key = ro.persona_keys[1]) as "room.language",
    exists (select from user_participants where conversation_id || '' = r.id and minor and admitted) as "room.has_minor",
    ${USER_PARTICIPANT.as('userParticipant', 'up')}, up.admitted, ${hasSilenceTrigger('r.id')},
    ${USER.as('user', 'u')}, ${SEAT_COLUMNS}
  from conversations r
    cross join lateral (select * from rooms where key = r.id limit 1) ro
    cross join lateral (select * from conversations where id = coalesce($5::text, r.id || '-' || ro.persona_keys[1]) limit 1) c
    ${SEAT_JOINS}
    left join lateral (select * from user_participants where conversation_id = r.id and user_id = coalesce($6::text,
      case when $5::text is not null then ${SERVED_USER} end) limit 1) up on true
    left join lateral (select * from users where id = up.user_id limit 1) u on true
  where r.id = $4`;

export interface RoomSnapshotRow extends SeatColumns {
  conversation: ConversationRow;
  seat: ConversationRow;
  room: Room;
  userParticipant: UserParticipant | null;
  admitted: boolean | null;
  hasSilenceTrigger: boolean;
  user: User | null;
}

/** Reads a room by its key, by a seat's id, or as a user finds it. */
export function readRoom(sql: Sql, address: string | RoomVisit, now: Instant): Promise<RoomSnapshotRow[]> {
  const given =
    typeof address === 'string'
      ? [transcriptOf(address), isSeat(address) ? address : null, null]
      : [address.roomKey, null, address.userId];
  return sql.query(ROOM_SNAPSHOT, [...lifeWindow(now), ...given]);
}

const SEATS = `select ${CONVERSATION.as('seat', 'c')}, ${SEAT_COLUMNS}
  from unnest($4::text[]) wanted cross join lateral (select * from conversations where id = wanted limit 1) c ${SEAT_JOINS}`;

/** Reads further seats of a room whose lock the caller has. */
export async function loadSeats(
  sql: Sql,
  ids: string[],
  tier: string | null,
  now: Instant,
): Promise<(SeatState & { seat: ConversationRow })[]> {
  const rows = await sql.query<SeatColumns & { seat: ConversationRow }>(SEATS, [...lifeWindow(now), ids]);
  return rows.map((row) => ({ ...toSeatState(row, tier), seat: row.seat }));
}
