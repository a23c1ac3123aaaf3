import type { DueStep, Instant, Respond, Visibility } from '@kith/contracts';
import type { Floor } from '@kith/core';
import { CONVERSATION, type ConversationRow } from './conversations.ts';
import { type Columns, listColumns } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import type { PersonaSummary } from './personas.ts';
import { beginsWith } from './room-prefix.ts';
import { seatIdOf, transcriptIn } from './seats.ts';
import { STEP_COLUMNS } from './steps.ts';
import { unreadAfter } from './unread.ts';

/** What a room has beside its row of `conversations`. */
export interface RoomRow extends Floor {
  /** The id of that row. It is never reused. */
  readonly key: string;
  /** The id that callers use. */
  readonly id: string;
  name: string | null;
  /** The first is the host, whose models and budget do the room's own work, such as sleep. */
  personaKeys: string[];
  respond: Respond;
  relayDepth: number;
  repliesPerMinute: number;
  collections: string[];
  /** For each persona's id, the hop at which another persona last drew it in since a person wrote. */
  relayed: Record<string, number>;
}

export const ROOM = listColumns<RoomRow>({
  key: 'text',
  id: 'text',
  name: 'text',
  personaKeys: 'text[]',
  respond: 'text',
  relayDepth: 'int',
  repliesPerMinute: 'int',
  collections: 'text[]',
  line: 'text[]',
  replyTimes: 'jsonb',
  relayed: 'jsonb',
} satisfies Columns<RoomRow>);

/** A persona as its room knows it. */
export interface CastMember {
  key: string;
  id: string;
  name: string;
  version: number;
  /** Users must be told in the chat that it is an AI. */
  discloses: boolean;
  memory: PersonaSummary['memory'];
}

/** The SQL for the `CastMember` list of the room `ro`, in the room's order. */
export const CAST = `(select json_agg(json_build_object('key', m.key, 'id', m.id, 'name', m.display_name, 'version', m.version,
      'memory', m.memory, 'discloses', m.disclosure = 'message') order by place)
    from unnest(ro.persona_keys) with ordinality as listed (key, place),
      lateral (select * from personas where key = listed.key limit 1) m)`;

export async function roomKeyOf(sql: Sql, id: string): Promise<string | undefined> {
  return (await sql.query<{ key: string }>('select key from rooms where id = $1', [id]))[0]?.key;
}

/** Adds a room with no seats yet, and tells whether its id was free. If it was not, the caller must roll back. */
export async function insertRoom(sql: Sql, room: RoomRow, now: Instant): Promise<boolean> {
  await sql.query('insert into conversations (id, created_at, last_activity_at) values ($1, $2, $2)', [room.key, now]);
  const text = `insert into rooms (${ROOM.names}) values (${ROOM.parameters(1)}) on conflict (id) do nothing returning 1`;
  return (await sql.query(text, ROOM.valuesOf(room))).length > 0;
}

export async function updateRoom(sql: Sql, room: RoomRow): Promise<void> {
  await sql.query(`update rooms set (${ROOM.names}) = (${ROOM.parameters(1)}) where key = $1`, ROOM.valuesOf(room));
}

/** Finds personas by id, and shares their locks, so that none is deleted before the commit. */
export async function sharePersonas(sql: Sql, ids: string[]): Promise<{ id: string; key: string }[]> {
  const found = 'select id, key from personas where id = any($1) order by key';
  await sql.query(`select pg_advisory_xact_lock_shared(hashtextextended(key, 0)) from (${found}) p`, [ids]);
  return sql.query(found, [ids]);
}

export async function insertSeats(sql: Sql, roomKey: string, personaKeys: string[], now: Instant): Promise<void> {
  await sql.query(
    `with made as (
       insert into conversations (id, persona_key, created_at, last_activity_at)
       select id, key, $3, $3 from unnest($1::text[], $2::text[]) as seat (id, key) returning id, persona_key)
     insert into persona_participants (conversation_id, persona_key) select id, persona_key from made`,
    [personaKeys.map((key) => seatIdOf(roomKey, key)), personaKeys, now],
  );
}

/** Lists the keys of the rooms in which a persona has a seat. */
export async function roomKeysOfPersona(sql: Sql, personaKey: string, limit: number): Promise<string[]> {
  const rows = await sql.query<{ key: string }>(
    `select ${transcriptIn('id')} as key from conversations where persona_key = $1 and user_id is null limit $2`,
    [personaKey, limit],
  );
  return rows.map(({ key }) => key);
}

const SET_DRAFT = "update steps set revision = nextval('revisions'), due_at = $2 where subject = $1 and kind = 'draft'";

/** Starts the parked `draft` step of the seat whose turn it is to speak. */
export function startDraft(sql: Sql, seatId: string, dueAt: Instant): Promise<DueStep[]> {
  return sql.query(`${SET_DRAFT} returning ${STEP_COLUMNS}`, [seatId, dueAt]);
}

/** Gives a new time to a seat's `draft` step that is not due yet. One that is under way is left alone. */
export function retimeDraft(sql: Sql, seatId: string, dueAt: Instant, now: Instant): Promise<DueStep[]> {
  return sql.query(`${SET_DRAFT} and due_at > $3 returning ${STEP_COLUMNS}`, [seatId, dueAt, now]);
}

export interface ListedRoom {
  room: RoomRow;
  conversation: ConversationRow;
  cast: CastMember[];
  /** It is null unless the list is for one user. */
  unreadCount: number | null;
}

export interface RoomFilter extends Visibility {
  key?: string | undefined;
  personaId?: string | undefined;
  handedOff?: boolean | undefined;
  before?: [Instant, string] | undefined;
  idPrefix?: string | undefined;
  afterId?: string | undefined;
}

/**
 * Lists rooms, latest activity first. With an `idPrefix` it lists them by id, which one index both finds and orders.
 * `personaIds` keeps those whose personas are all among them.
 */
export function listRooms(sql: Sql, filter: RoomFilter, limit: number): Promise<ListedRoom[]> {
  const where = new Conditions([limit, filter.userId ?? null])
    .add('ro.key = ?', filter.key)
    .add('ro.id = ?', filter.roomId)
    .add('ro.key = ?', filter.conversationId)
    .add('ro.persona_keys @> array[(select key from personas where id = ?)]', filter.personaId)
    .add('ro.persona_keys <@ array(select key from personas where id = any(?))', filter.personaIds)
    .add('ro.key in (select conversation_id from user_participants where user_id = ? and admitted)', filter.userId)
    .add(...beginsWith('ro.id', filter.idPrefix))
    .add('ro.id collate "C" > ?', filter.afterId)
    // The tests with no value match the conditions of the `hand_offs` and `rooms_by_activity` indexes.
    .add(`c.handed_off = ? and ${filter.handedOff ? 'c.handed_off' : 'true'}`, filter.handedOff)
    .also('c.persona_key is null')
    .add('(c.last_activity_at, c.id) < (?, ?)', ...(filter.before ?? []));
  const order = filter.idPrefix === undefined ? 'c.last_activity_at desc, c.id desc' : 'ro.id collate "C"';
  return sql.query(
    `select ${ROOM.as('room', 'ro')}, ${CONVERSATION.as('conversation', 'c')}, ${CAST} as "cast",
       (select ${unreadAfter('ro.key', 'up.user_id', 'up.read_seq')} from user_participants up
        where up.conversation_id = ro.key and up.user_id = $2) as unread_count
     from rooms ro join conversations c on c.id = ro.key where ${where} order by ${order} limit $1`,
    where.values,
  );
}
