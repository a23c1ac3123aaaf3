import { type CalendarError, DAY, type Outbound, parseRetryAfter, VERSION } from '@kith/contracts';
import { type ReadCalendar, readCalendar } from '@kith/documents';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type Download, download } from './download.ts';

export interface Fetched {
  error?: CalendarError | undefined;
  /** How long the server asked to be left alone. */
  retryAfterMs?: number;
  /** The events, if they were worked out anew, with the fields of the calendar that change with them. */
  read?: ReadCalendar;
  changes?: Partial<store.CalendarRow>;
}

interface Fetch {
  engine: Engine;
  outbound: Outbound;
  calendar: store.CalendarRow;
  /** The present zone of the calendar's owner. */
  timezone: string | null;
  signal: AbortSignal | undefined;
}

function request({
  outbound,
  calendar: { url, etag, lastModified },
  signal,
}: Fetch): Promise<Download | CalendarError> {
  const headers = {
    accept: 'text/calendar, */*;q=0.5',
    'user-agent': `Mozilla/5.0 (compatible; Kith/${VERSION})`,
    ...(etag && { 'if-none-match': etag }),
    ...(lastModified && { 'if-modified-since': lastModified }),
  };
  return download(outbound, url, headers, signal);
}

async function fetchFeed(fetch: Fetch): Promise<Fetched> {
  const { engine, calendar, timezone, signal } = fetch;
  const answer = await request(fetch);
  if ('code' in answer) return { error: answer };
  if (answer.status === 304 && calendar.fetchedAt !== null) return {};
  const now = engine.clock.now();
  if (answer.status !== 200) {
    const hint = [401, 403, 404, 410].includes(answer.status)
      ? ' The address may be wrong, or no longer published.'
      : '';
    const retryAfterMs = Math.min(DAY, parseRetryAfter(answer.headers.get('retry-after'), now) ?? 0);
    return { error: { code: 'http_error', detail: `The server answered ${answer.status}.${hint}` }, retryAfterMs };
  }
  const read = await readCalendar({ bytes: answer.bytes, now, timezone }, signal);
  if ('code' in read) return { error: read };
  const [etag, lastModified] = [answer.headers.get('etag'), answer.headers.get('last-modified')];
  return { read, changes: { etag, lastModified, leftOut: read.leftOut, expandedAt: now, timezone } };
}

/**
 * Fetches and reads a feed. If there is no new one, the events are worked out again from the last good one, once a day
 * and when the owner's zone has changed.
 */
export async function fetchCalendar(fetch: Fetch): Promise<Fetched> {
  const { engine, calendar, timezone, signal } = fetch;
  const fetched = await fetchFeed(fetch);
  const now = engine.clock.now();
  if (fetched.read || (now - (calendar.expandedAt ?? 0) < DAY && timezone === calendar.timezone)) return fetched;
  const source = await store.calendarSource(engine.db, calendar.id);
  if (source === null) return fetched;
  const read = await readCalendar({ bytes: Buffer.from(source), now, timezone }, signal);
  if ('code' in read) return { ...fetched, error: fetched.error ?? read };
  // The source lacks what was left out when it was fetched, so those counts stay.
  const { overLimit, tooComplex } = read.leftOut;
  const leftOut = { ...calendar.leftOut, overLimit, tooComplex: calendar.leftOut.tooComplex + tooComplex };
  return { ...fetched, read, changes: { leftOut, expandedAt: now, timezone } };
}
