import { type CalendarEvent, DAY, type Instant } from '@kith/contracts';
import type { Polling, Schedule } from '@kith/core';
import type { Sql } from './database/database.ts';

const EVENT = 'title, starts_at as "startsAt", ends_at as "endsAt", all_day as "allDay", busy, recurring';

/** Gives the SQL for the `calendar` of a schedule, with the busy events between two instants. It is null if there is none. */
export const scheduleCalendar = (personaKey: string, from: string, until: string): string =>
  `(select json_build_object('activity', activity, 'mode', mode, 'events', (
      select coalesce(json_agg(e), '[]') from (
        select ${EVENT} from calendar_events
        where calendar_id = k.id and busy and ends_at > ${from} and starts_at < ${until} order by place) e))
    from calendars k where k.id = ${personaKey})`;

export async function loadScheduleCalendar(sql: Sql, personaKey: string): Promise<Schedule['calendar']> {
  const text = `select ${scheduleCalendar('$1', '0', String(Number.MAX_SAFE_INTEGER))} as calendar`;
  return (await sql.query<Pick<Schedule, 'calendar'>>(text, [personaKey]))[0]?.calendar ?? undefined;
}

/** What a persona knows of the calendar of the user in its direct chat. */
export interface KnownCalendar {
  id: string;
  polling: Polling;
  /** A few recent and upcoming ones, earliest first. A resting calendar has none, since they may be out of date. */
  events: CalendarEvent[];
}

const few = (where: string, order: string, limit: number): string =>
  `(select ${EVENT} from calendar_events where calendar_id = k.id and k.polling <> 'resting' and ${where} order by ${order}, place limit ${limit})`;

/**
 * Gives the SQL for a conversation's `KnownCalendar`. A room and its seats have no `user_id`, so they find none. Events
 * that do not recur have places of their own, so that daily meetings cannot crowd them out.
 */
export function knownCalendar(conversationId: string, now: string): string {
  const ended = `ends_at <= ${now} and ends_at > ${now} - ${2 * DAY}`;
  const coming = `ends_at > ${now} and starts_at < ${now} + ${7 * DAY}`;
  return `(select json_build_object('id', k.id, 'polling', k.polling, 'events', (
      select coalesce(json_agg(e order by "startsAt"), '[]') from (
        ${few(ended, 'recurring, title is null, ends_at desc', 3)}
        union all ${few(`${coming} and recurring`, 'starts_at', 2)}
        union all ${few(`${coming} and not recurring`, 'starts_at', 4)}) e))
    from (select user_id, persona_key from conversations where id = ${conversationId} limit 1) chat
      cross join lateral (select * from calendars where user_id = chat.user_id limit 1) k
    where k.known_to is null or chat.persona_key = any(k.known_to))`;
}

export async function loadKnownCalendar(sql: Sql, conversationId: string, now: Instant): Promise<KnownCalendar | null> {
  const text = `select ${knownCalendar('$1', '$2::bigint')} as calendar`;
  return (await sql.query<{ calendar: KnownCalendar | null }>(text, [conversationId, now]))[0]?.calendar ?? null;
}

export function listCalendarEvents(sql: Sql, id: string): Promise<CalendarEvent[]> {
  return sql.query(`select ${EVENT} from calendar_events where calendar_id = $1 order by place`, [id]);
}

export async function saveCalendarSource(sql: Sql, id: string, source: string | null): Promise<void> {
  await sql.query('update calendars set source = $2 where id = $1 and source is distinct from $2', [id, source]);
}

export async function replaceCalendarEvents(tx: Sql, id: string, events: CalendarEvent[]): Promise<void> {
  await tx.query('delete from calendar_events where calendar_id = $1', [id]);
  await tx.query(
    `insert into calendar_events (calendar_id, place, title, starts_at, ends_at, all_day, busy, recurring)
     select $1, e.* from jsonb_to_recordset($2::text::jsonb)
       as e(place int, title text, "startsAt" bigint, "endsAt" bigint, "allDay" jsonb, busy boolean, recurring boolean)`,
    [id, JSON.stringify(events.map((event, place) => ({ ...event, place })))],
  );
}
