// What the calendars of personas and of users have in common.
import {
  type Calendar,
  type DueStep,
  type Instant,
  invalidRequest,
  iso,
  KithError,
  type Outbound,
} from '@kith/contracts';
import * as store from '@kith/store';

/** What a calendar has before its address is first fetched. */
export const UNFETCHED = {
  polling: 'full',
  fetchedAt: null,
  etag: null,
  lastModified: null,
  failures: 0,
  lastError: null,
  leftOut: { unreadable: 0, tooComplex: 0, unknownZone: 0, overLimit: 0 },
  expandedAt: null,
  timezone: null,
} satisfies Partial<store.CalendarRow>;

export function requireCalendar(calendar: store.CalendarRow | undefined, owner: 'persona' | 'user'): store.CalendarRow {
  if (!calendar) throw new KithError('calendar_not_found', `This ${owner} has no calendar.`);
  return calendar;
}

/** Gives the address that a calendar is to have. It refuses a private one, and none at all. */
export function addressOf(
  outbound: Outbound,
  given: string | undefined,
  before: store.CalendarRow | undefined,
): string {
  const url = given ?? before?.url;
  const message = url ? outbound.refusal(url) : 'Is needed, since there is no calendar yet';
  if (!url || message) throw invalidRequest([{ path: 'url', message: message ?? '' }]);
  return url;
}

export async function emptyCalendar(tx: store.Sql, id: string): Promise<void> {
  await store.replaceCalendarEvents(tx, id, []);
  await store.saveCalendarSource(tx, id, null);
}

/** Saves a calendar and has it fetched now. A fetch that is under way is discarded, since its step has moved. */
export async function saveAndFetch(
  tx: store.Sql,
  calendar: Omit<store.CalendarRow, 'askedAt'>,
  now: Instant,
): Promise<DueStep[]> {
  await store.saveCalendar(tx, { ...calendar, askedAt: now });
  return store.putStep(tx, { kind: 'calendar', subject: calendar.id, dueAt: now, lane: 'background' });
}

function statusOf({ polling, lastError, fetchedAt }: store.CalendarRow): Calendar['status'] {
  if (polling === 'resting') return 'resting';
  return lastError ? 'failing' : fetchedAt === null ? 'pending' : 'ok';
}

export async function toCalendar(sql: store.Sql, row: store.CalendarRow): Promise<Calendar> {
  const events = await store.listCalendarEvents(sql, row.id);
  return {
    host: new URL(row.url).host,
    status: statusOf(row),
    fetchedAt: iso(row.fetchedAt),
    nextFetchAt: iso(await store.nextFetchAt(sql, row.id)),
    lastError: row.lastError && { ...row.lastError, at: iso(row.lastError.at) },
    leftOut: row.leftOut,
    events: events.map((event) => ({ ...event, startsAt: iso(event.startsAt), endsAt: iso(event.endsAt) })),
  };
}
