// Going through a room's events, to give a user theirs or to take them out.
import type { DueStep, Instant, Metadata } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import type { FlagRow } from './flags.ts';
import type { UserInRoom } from './room-erasure.ts';
import { STEP_COLUMNS, STREAM } from './steps.ts';

/** The fields by which an event can refer to a user or to a user's line. */
export interface References {
  seq?: number;
  userId?: string;
  messageId?: string | null;
  replyTo?: string | null;
  messageIds?: string[];
  clientIds?: string[];
  metadata?: Metadata;
}

export interface RoomEventRow extends FlagRow {
  position: number;
  data: References;
}

/** Lists a room's numbered events after a position, in order. */
export function roomEventsAfter(sql: Sql, roomKey: string, after: number, limit: number): Promise<RoomEventRow[]> {
  const text = 'select * from events where conversation_id = $1 and position > $2 order by position limit $3';
  return sql.query(text, [roomKey, after, limit]);
}

/** Lists the events of a room that name a user, in order. */
export function roomEventsOf(sql: Sql, { roomKey, userId }: UserInRoom): Promise<RoomEventRow[]> {
  const text = "select * from events where conversation_id = $1 and data->>'userId' = $2 order by ordinal";
  return sql.query(text, [roomKey, userId]);
}

export type ReferredLines = Map<string, { clientId: string | null; metadata: Metadata | null }>;

/** Finds the lines that events refer to and that still exist. One that an event only lists comes without its metadata. */
export async function linesReferredTo(sql: Sql, events: References[]): Promise<ReferredLines> {
  const named = events.flatMap(({ messageId, replyTo }) => [messageId ?? [], replyTo ?? []].flat());
  const listed = events.flatMap(({ messageIds = [] }) => messageIds);
  const rows = await sql.query<{ id: string; clientId: string | null; metadata: Metadata | null }>(
    'select id, client_id, case when id = any($1) then metadata end as metadata from messages where id = any($2)',
    [named, [...named, ...listed]],
  );
  return new Map(rows.map(({ id, ...line }) => [id, line]));
}

export async function rewriteEvents(sql: Sql, events: { ordinal: number; data: object }[]): Promise<void> {
  await sql.query(
    `update events e set data = given.data from json_to_recordset($2::json) as given (ordinal bigint, data json)
     where e.ordinal = given.ordinal and e.ordinal = any($1)`,
    [events.map(({ ordinal }) => ordinal), JSON.stringify(events)],
  );
}

/**
 * Deletes the deliveries of events. A stream that waited to try one of them again goes on with its next event, as
 * soon as Retry-After allows. The steps are changed first, since a worker locks its step before its delivery.
 */
export async function dropDeliveries(sql: Sql, ordinals: number[], now: Instant): Promise<DueStep[]> {
  const due = await sql.query<DueStep>(
    `with failed as (
       select ${STREAM} as name, greatest($2, not_before) as next_at from deliveries
       where ordinal = any($1) and status = 'pending' and failing_since is not null)
     update steps set revision = nextval('revisions'), due_at = next_at, lane = 'live' from failed
     where kind = 'deliver' and subject = name and not leased and due_at > next_at returning ${STEP_COLUMNS}`,
    [ordinals, now],
  );
  await sql.query('delete from deliveries where ordinal = any($1)', [ordinals]);
  return due;
}

export async function deleteEvents(sql: Sql, ordinals: number[], now: Instant): Promise<DueStep[]> {
  const due = await dropDeliveries(sql, ordinals, now);
  await sql.query('delete from events where ordinal = any($1)', [ordinals]);
  return due;
}

/** Deletes the `deliver` steps of a room that is about to be deleted. One that waits for a retry would stay until then. */
export async function endStreamsOf(sql: Sql, roomKey: string): Promise<void> {
  await sql.query(
    "delete from steps where kind = 'deliver' and subject = any(array(select id || '.' || $1 from endpoints))",
    [roomKey],
  );
}
