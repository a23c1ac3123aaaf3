// Locking a conversation, and reading all that its next change depends on.
import type { Instant, User } from '@kith/contracts';
import { CONVERSATION, type ConversationRow } from './conversations.ts';
import type { Sql } from './database/database.ts';
import { mergeableRead } from './database/mergeable.ts';
import { FLEET_LOCK } from './fleet.ts';
import { lifeWindow } from './lives.ts';
import { newUserParticipant, type Participants, USER_PARTICIPANT, type UserParticipant } from './participants.ts';
import { HAS_ROOM_LINES } from './room-memory.ts';
import { lockRoom, type Room, type RoomSnapshotRow, type RoomVisit, readRoom } from './room-snapshots.ts';
import { SEAT_COLUMNS, SEAT_JOINS, type SeatState, toSeatState } from './seat-state.ts';
import { isInRoom, transcriptOf } from './seats.ts';
import { hasSilenceTrigger } from './trigger-chats.ts';
import { USER, unknownUser } from './users.ts';

/** A conversation with one persona and one user in view. In a room, the address decides which. */
export interface Snapshot extends Omit<SeatState, 'personaParticipant'> {
  /** The row that owns the messages, the events, the memory and the settings. */
  conversation: ConversationRow;
  /** The row that owns the persona's turns, steps, calls and overrides. In a direct chat it is `conversation` itself. */
  seat: ConversationRow;
  room: Room | null;
  participants: Participants;
  /** In a room this has the id `NOBODY` if no user is in view. */
  user: User;
  /** The user may take part, as a direct chat's always may. */
  isAdmitted: boolean;
  /** A trigger on the chat or on its persona waits for a silence. */
  hasSilenceTrigger: boolean;
}

/** No caller can give this id. */
export const NOBODY = '';

export interface Pair {
  personaId: string;
  userId: string;
}

/**
 * A direct chat is found by its id, or by its persona and its user. A room's key brings its host into view, with no user.
 * A seat's id brings that persona, with the user whom its open turn serves. A visit brings the host and that user.
 */
export type Address = string | Pair | RoomVisit;

const isRoomAddress = (address: Address): address is string | RoomVisit =>
  typeof address === 'string' ? isInRoom(address) : 'roomKey' in address;

type AddressedRead = <Row>(sql: Sql, address: string | Pair, valuesBefore?: unknown[]) => Promise<Row[]>;

/** Makes one statement for each form of address. The address's parameters start at `first`. */
function addressedRead(first: number, text: (where: string) => string): AddressedRead {
  const byId = mergeableRead(text(`c.id = $${first}`));
  const byPair = mergeableRead(
    text(`c.persona_key = (select key from personas where id = $${first}) and c.user_id = $${first + 1}`),
  );
  return (sql, address, valuesBefore = []) =>
    typeof address === 'string'
      ? sql.query(byId, [...valuesBefore, address])
      : sql.query(byPair, [...valuesBefore, address.personaId, address.userId]);
}

// Whoever changes a conversation also shares the locks of its persona and of the fleet, which keeps both from changing.
const PERSONA_LOCK = 'hashtextextended(persona_key, 0)';
const SHARE_LOCKS = `pg_advisory_xact_lock_shared(${FLEET_LOCK}) as fleet, pg_advisory_xact_lock_shared(${PERSONA_LOCK})`;
const TRY_SHARE_LOCKS = `pg_try_advisory_xact_lock_shared(${FLEET_LOCK}) and pg_try_advisory_xact_lock_shared(${PERSONA_LOCK})`;

const lock = addressedRead(
  1,
  (where) => `select id, ${SHARE_LOCKS} from conversations c where ${where} for no key update`,
);
const tryLock = addressedRead(
  1,
  (where) =>
    `select case when ${TRY_SHARE_LOCKS} then id end as id from conversations c where ${where} for no key update skip locked`,
);

/**
 * Locks a conversation and gives its id, if it exists. It reads nothing more, since a statement that has waited for a
 * lock still sees the other tables as they were before the wait.
 */
export async function lockConversation(sql: Sql, address: Address): Promise<string | undefined> {
  if (isRoomAddress(address))
    return lockRoom(sql, typeof address === 'string' ? transcriptOf(address) : address.roomKey);
  const [row] = await (sql.shared ? tryLock : lock)<{ id: string | null }>(sql, address);
  const id = row?.id ?? undefined;
  sql.shared?.claim(id);
  return id;
}

/** Makes a direct chat and locks it, or locks the one that was made meanwhile. Gives undefined if there is no such persona. */
export async function makeConversation(
  sql: Sql,
  { personaId, userId }: Pair,
  id: string,
  now: Instant,
): Promise<string | undefined> {
  const [persona] = await sql.query<{ personaKey: string }>(
    `select persona_key, ${SHARE_LOCKS} from (select key as persona_key from personas where id = $1) p`,
    [personaId],
  );
  if (!persona) return undefined;
  const [made] = await sql.query<{ id: string }>(
    `with made as (
       insert into conversations (id, persona_key, user_id, created_at, last_activity_at)
       select $1, key, $3, $4, $4 from personas where key = $2
       on conflict (persona_key, user_id) do update set seq = conversations.seq returning id, persona_key, user_id),
     its_user as (insert into user_participants (conversation_id, user_id) select id, user_id from made where id = $1),
     its_persona as (insert into persona_participants (conversation_id, persona_key) select id, persona_key from made where id = $1)
     select id from made`,
    [id, persona.personaKey, userId, now],
  );
  return made?.id;
}

const SNAPSHOT = `select ${CONVERSATION.as('conversation', 'c')}, ${USER_PARTICIPANT.as('userParticipant', 'up')},
    ${USER.as('user', 'u')}, ${HAS_ROOM_LINES} as has_room_lines, ${hasSilenceTrigger('c.id, c.persona_key')},
    ${SEAT_COLUMNS}
  from conversations c
    cross join lateral (select * from user_participants where conversation_id = c.id limit 1) up
    left join lateral (select * from users where id = up.user_id limit 1) u on true
    ${SEAT_JOINS}`;

const readSnapshot = addressedRead(4, (where) => `${SNAPSHOT} where ${where}`);

type OfRoom = 'seat' | 'room' | 'admitted';
type SnapshotRow = Omit<RoomSnapshotRow, OfRoom> & Partial<Pick<RoomSnapshotRow, OfRoom> & { hasRoomLines: boolean }>;

export async function loadSnapshot(sql: Sql, address: Address, now: Instant): Promise<Snapshot | undefined> {
  const [row]: SnapshotRow[] = await (isRoomAddress(address)
    ? readRoom(sql, address, now)
    : readSnapshot<SnapshotRow>(sql, address, lifeWindow(now)));
  if (!row) return undefined;
  const { conversation, seat = conversation, room = null, user } = row;
  const userParticipant: UserParticipant = row.userParticipant ?? newUserParticipant(NOBODY);
  const { personaParticipant, ...state } = toSeatState(row, user?.tier ?? null);
  return {
    ...state,
    conversation,
    seat,
    room,
    participants: { user: userParticipant, persona: personaParticipant, hasRoomLines: row.hasRoomLines },
    user: user ?? unknownUser(userParticipant.userId),
    isAdmitted: !room || row.admitted === true,
    hasSilenceTrigger: row.hasSilenceTrigger,
  };
}
