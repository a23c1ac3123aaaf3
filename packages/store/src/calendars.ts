import type { Activity, CalendarError, CalendarLeftOut, Instant, Mode } from '@kith/contracts';
import type { Polling } from '@kith/core';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';

export interface CalendarRow {
  /** A persona's calendar has the persona's key. It is also the subject of the `calendar` step. */
  id: string;
  personaKey: string | null;
  userId: string | null;
  url: string;
  activity: Activity | null;
  mode: Mode | null;
  /** The keys of the personas that may know of a user's events. Null is all. */
  knownTo: string[] | null;
  polling: Polling;
  /** When a caller last set or refreshed it. */
  askedAt: Instant;
  fetchedAt: Instant | null;
  etag: string | null;
  lastModified: string | null;
  /** The fetches in a row that have failed. */
  failures: number;
  lastError: (CalendarError & { at: Instant }) | null;
  leftOut: CalendarLeftOut;
  /** When its events were last worked out, and in which zone of its owner's. */
  expandedAt: Instant | null;
  timezone: string | null;
}

const CALENDAR = listColumns<CalendarRow>({
  id: 'text',
  personaKey: 'text',
  userId: 'text',
  url: 'text',
  activity: 'text',
  mode: 'text',
  knownTo: 'text[]',
  polling: 'text',
  askedAt: 'bigint',
  fetchedAt: 'bigint',
  etag: 'text',
  lastModified: 'text',
  failures: 'int',
  lastError: 'jsonb',
  leftOut: 'jsonb',
  expandedAt: 'bigint',
  timezone: 'text',
});

export async function findCalendar(
  sql: Sql,
  by: { id: string } | { userId: string },
): Promise<CalendarRow | undefined> {
  const [column, value] = 'id' in by ? ['id', by.id] : ['user_id', by.userId];
  return (await sql.query<CalendarRow>(`select ${CALENDAR.names} from calendars where ${column} = $1`, [value]))[0];
}

/** Locks a user who has a calendar, and reads it. The user's lock guards every change of that calendar. */
export async function lockCalendarOfUser(tx: Sql, userId: string): Promise<CalendarRow | undefined> {
  await tx.query('select from users where id = $1 for no key update', [userId]);
  return findCalendar(tx, { userId });
}

export async function saveCalendar(sql: Sql, calendar: CalendarRow): Promise<void> {
  await sql.query(
    `insert into calendars (${CALENDAR.names}) values (${CALENDAR.parameters(1)})
     on conflict (id) do update set (${CALENDAR.names}) = (${CALENDAR.parameters(1)})`,
    CALENDAR.valuesOf(calendar),
  );
}

/** Reads what is kept of the last good feed. */
export async function calendarSource(sql: Sql, id: string): Promise<string | null> {
  return (
    (await sql.query<{ source: string | null }>('select source from calendars where id = $1', [id]))[0]?.source ?? null
  );
}

/** Deletes a calendar with its events and its step. */
export async function deleteCalendar(sql: Sql, id: string): Promise<void> {
  await sql.query(
    `with pending as (delete from steps where subject = $1 and kind = 'calendar') delete from calendars where id = $1`,
    [id],
  );
}

/** Deletes a user's calendar, and the entries of the event log that name the user because of it. */
export async function deleteCalendarOfUser(tx: Sql, userId: string): Promise<void> {
  const calendar = await lockCalendarOfUser(tx, userId);
  if (!calendar) return;
  await deleteCalendar(tx, calendar.id);
  await tx.query('delete from events where persona_key = $1 and conversation_id is null', [calendar.id]);
}

export async function nextFetchAt(sql: Sql, id: string): Promise<Instant | null> {
  const text = "select due_at from steps where subject = $1 and kind = 'calendar'";
  return (await sql.query<{ dueAt: Instant | null }>(text, [id]))[0]?.dueAt ?? null;
}

/** Lists the direct chats whose personas may know of a user's calendar, with when the user last wrote in each. */
export function chatsKnowing(
  sql: Sql,
  { userId, knownTo }: CalendarRow,
): Promise<{ id: string; personaKey: string; lastInboundAt: Instant | null }[]> {
  return sql.query(
    `select c.id, c.persona_key, up.last_inbound_at from conversations c join user_participants up on up.conversation_id = c.id
     where c.user_id = $1 and ($2::text[] is null or c.persona_key = any($2))`,
    [userId, knownTo],
  );
}

export async function idsOfPersonas(sql: Sql, keys: string[]): Promise<string[]> {
  return (await sql.query<{ id: string }>('select id from personas where key = any($1) order by id', [keys])).map(
    ({ id }) => id,
  );
}
