import { type EventType, type Instant, iso, type KithEvent } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Database, Sql } from './database/database.ts';
import { lookUp } from './database/look-up.ts';
import { mergeableWrite } from './database/mergeable.ts';
import { firstPlaces, type OwnerIndex } from './event-places.ts';
import { isRoomVisible, type RoomReaders, type RoomScope, readersOfRooms, visibleRooms } from './room-access.ts';
import { hasMoreRooms, roomEventPlaces } from './room-prefix.ts';
import { isInRoom } from './seats.ts';

/** The type of a row whose event was taken back. The row stays so that the event's id is still a cursor. */
export const BLANK_EVENT = 'blank';

export interface NewEvent {
  id: string;
  type: EventType;
  at: Instant;
  personaKey: string | null;
  conversationId: string | null;
  data: object;
}

export interface EventRow {
  id: string;
  type: EventType;
  at: Instant;
  data: object;
}

export function toEvent({ id, type, at, data }: EventRow): KithEvent {
  return { id, type, timestamp: iso(at), data } as KithEvent;
}

const INSERT = mergeableWrite(
  { key: 1 },
  `insert into events (id, type, at, persona_key, conversation_id, data)
  select id, type, at, "personaKey", $1, data from given,
    json_to_recordset($2::json) as event (id text, type text, at bigint, "personaKey" text, data json)`,
);

/** Writes events of one conversation, or of none, to the log in order. It sends no webhook: `startDeliveries` does. */
export async function insertEvents(sql: Sql, events: NewEvent[]): Promise<void> {
  await sql.query(INSERT, [events[0]?.conversationId, JSON.stringify(events)]);
}

export interface LogBounds {
  head: number;
  prunedThrough: number;
}

/**
 * Numbers the committed events, and gives the log's bounds. Positions are handed out after commit and under one lock,
 * so no event can ever appear behind a reader's cursor.
 */
export async function sequenceEvents(db: Database): Promise<LogBounds> {
  for (;;) {
    const { full, ...bounds } = await sequenceBatch(db);
    if (!full) return bounds;
  }
}

const BATCH = 5000;

async function sequenceBatch(db: Database): Promise<LogBounds & { full?: boolean }> {
  const [log] = (await db.hot.query(
    'select head, pruned_through, exists (select from events where position is null) as behind from event_log',
  )) as [LogBounds & { behind: boolean }];
  if (!log.behind) return log;
  return db.hot.transaction(async (tx) => {
    await tx.query('select from event_log for update');
    const [bounds] = await tx.query(
      `with batch as (
         select ordinal, row_number() over (order by ordinal) as n
         from (select ordinal from events where position is null order by ordinal limit ${BATCH}) unnumbered),
       numbered as (update events set position = (select head from event_log) + n from batch where ${lookUp('events.ordinal', 'batch.ordinal')})
       update event_log set head = head + (select count(*) from batch)
       returning head, pruned_through, (select count(*) from batch) = ${BATCH} as "full"`,
    );
    return bounds as LogBounds;
  });
}

export interface EventFilter extends RoomScope {
  personaId?: string | undefined;
}

export interface LoggedEvent {
  position: number;
  event: KithEvent;
  /** The key of the room that it happened in, or null. */
  roomKey: string | null;
}

const isForRooms = ({ roomId, roomIdPrefix }: EventFilter): boolean => (roomId ?? roomIdPrefix) !== undefined;

/** A filter by persona alone leaves rooms out, since a program that follows one persona expects its direct chats. */
export function reachesRooms(filter: EventFilter): boolean {
  return filter.conversationId === undefined && (filter.personaId === undefined || isForRooms(filter));
}

const isOfPersona = ({ personaId }: EventFilter, { data }: KithEvent): boolean =>
  personaId === undefined || ('personaId' in data && data.personaId === personaId);

/**
 * Tells whether an event passes a filter, given the readers of its room if it has one. It is the same test that
 * `readEvents` makes in SQL.
 */
export function passes(filter: EventFilter, { event, roomKey }: LoggedEvent, rooms: Map<string, RoomReaders>): boolean {
  if (!isOfPersona(filter, event)) return false;
  if (roomKey !== null) {
    const room = rooms.get(roomKey);
    return room !== undefined && reachesRooms(filter) && isRoomVisible(filter, room);
  }
  const own = event.data as { conversationId?: string; personaId?: string; userId?: string };
  const agrees = (field: keyof typeof own): boolean => (filter[field] ?? own[field]) === own[field];
  const isVisible = filter.personaIds?.includes(own.personaId ?? '') ?? true;
  return !isForRooms(filter) && agrees('conversationId') && agrees('userId') && isVisible;
}

/** The events in a stretch of the log that ends at `through`. */
export interface Stretch {
  events: LoggedEvent[];
  through: number;
}

const OF_CONVERSATION: OwnerIndex = { owner: 'conversation_id', place: 'position' };
/** This `only` is worded unlike any other index's condition, so the query has one index to take. */
const OF_PERSONA: OwnerIndex = { owner: 'persona_key', place: 'position', only: 'coalesce(position, 0) > 0' };

export async function personaKeysOf(sql: Sql, ids: string[]): Promise<string[]> {
  return (await sql.query<{ key: string }>('select key from personas where id = any($1)', [ids])).map(({ key }) => key);
}

type Owners = [OwnerIndex, string[]];

/** Finds the direct chats or personas whose events pass a filter that restricts something. */
async function directOwnersOf(
  sql: Sql,
  { conversationId, userId, personaId, personaIds }: EventFilter,
): Promise<Owners> {
  const ids = personaId === undefined ? personaIds : [personaId].filter((id) => personaIds?.includes(id) ?? true);
  const keys = ids && (await personaKeysOf(sql, ids));
  if (conversationId === undefined && userId === undefined) return [OF_PERSONA, keys ?? []];
  // `|| ''` rules out the index on `persona_key`, with which the planner would go through all of a persona's
  // conversations.
  const where = new Conditions()
    .add('id = ?', conversationId)
    .add('user_id = ?', userId)
    .add("persona_key || '' = any(?)", keys);
  const rows = await sql.query<{ id: string }>(`select id from conversations where ${where}`, where.values);
  return [OF_CONVERSATION, rows.map(({ id }) => id).filter((id) => !isInRoom(id))];
}

async function roomOwnersOf(sql: Sql, filter: EventFilter): Promise<Owners> {
  const values: unknown[] = [];
  const rows = await sql.query<{ key: string }>(visibleRooms(filter, values), values);
  return [OF_CONVERSATION, rows.map(({ key }) => key)];
}

interface Range {
  after: number;
  through: number;
  limit: number;
}

/** The positions that were chosen from a range, and where the search for them ended. */
interface Chosen {
  positions: number[];
  through: number;
}

/** Up to this many rooms are each asked for their events. For more, the log is read, this many events to a page. */
const FEW_ROOMS = 1000;
const LOG_WINDOW = 2000;

async function positionsInWindow(sql: Sql, filter: EventFilter, range: Range): Promise<Chosen> {
  const through = Math.min(range.through, range.after + LOG_WINDOW);
  const places = await roomEventPlaces(sql, range.after, through);
  const rooms = await readersOfRooms(sql, [...new Set(places.map(({ key }) => key))], []);
  const keys = new Set(rooms.filter((room) => isRoomVisible(filter, room)).map(({ key }) => key));
  const positions = places.filter(({ key }) => keys.has(key)).map(({ position }) => position);
  return { positions: positions.slice(0, range.limit), through };
}

/** Gives the first positions in a range whose owners pass a filter, or undefined if all events pass. */
async function positionsWithin(sql: Sql, filter: EventFilter, range: Range): Promise<Chosen | undefined> {
  const { conversationId, userId, personaId, personaIds, roomId, roomIdPrefix } = filter;
  if ((conversationId ?? userId ?? personaId ?? personaIds ?? roomId ?? roomIdPrefix) === undefined) return undefined;
  const isByPrefixAlone = roomIdPrefix !== undefined && (conversationId ?? userId ?? roomId) === undefined;
  if (isByPrefixAlone && (await hasMoreRooms(sql, roomIdPrefix, FEW_ROOMS)))
    return positionsInWindow(sql, filter, range);
  const positions: number[] = [];
  if (!isForRooms(filter)) positions.push(...(await firstPlaces(sql, ...(await directOwnersOf(sql, filter)), range)));
  if (reachesRooms(filter)) positions.push(...(await firstPlaces(sql, ...(await roomOwnersOf(sql, filter)), range)));
  return { positions: positions.sort((a, b) => a - b).slice(0, range.limit), through: range.through };
}

/**
 * Reads the first `limit` events after a position that pass a filter, at a cost that does not grow with the log. The
 * stretch ends at `through` unless a limit cut it short, so a reader's cursor also moves past the events of others.
 */
export async function readEvents(
  sql: Sql,
  after: number,
  through: number,
  filter: EventFilter,
  limit: number,
): Promise<Stretch> {
  const { positions: chosen, through: end = through } =
    (await positionsWithin(sql, filter, { after, through, limit })) ?? {};
  if (chosen?.length === 0) return { events: [], through: end };
  const rows = await sql.query<EventRow & Omit<LoggedEvent, 'event'>>(
    `select position, id, type, at, data, case when type like 'room.%' then conversation_id end as room_key from events
     where ${chosen ? 'position = any($1) order by position' : 'position > $1 and position <= $2 order by position limit $3'}`,
    chosen ? [chosen] : [after, through, limit],
  );
  // An event may be erased between the two reads, so a short list of rows does not show that the stretch is whole.
  const cutAt = chosen ? chosen[limit - 1] : rows[limit - 1]?.position;
  const events = rows
    .filter(({ type }) => type !== (BLANK_EVENT as string))
    .map((row) => ({ position: row.position, event: toEvent(row), roomKey: row.roomKey }));
  // No index tells a room's events apart by their persona.
  return { events: events.filter(({ event }) => isOfPersona(filter, event)), through: cutAt ?? end };
}

export async function positionOfEvent(sql: Sql, id: string): Promise<number | null> {
  const [row] = await sql.query<{ position: number | null }>('select position from events where id = $1', [id]);
  return row?.position ?? null;
}

/**
 * Lists a conversation's events in order, including those with no position yet. Within a conversation, events commit in
 * order.
 */
export async function eventsOfConversation(sql: Sql, conversationId: string): Promise<KithEvent[]> {
  const text = 'select id, type, at, data from events where conversation_id = $1 order by ordinal';
  return (await sql.query<EventRow>(text, [conversationId])).map(toEvent);
}
