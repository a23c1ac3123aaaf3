import {
  CALENDAR_LIMITS,
  type CalendarError,
  type CalendarEvent,
  type CalendarLeftOut,
  DAY,
  type Instant,
} from '@kith/contracts';
import { joinFeed, splitFeed } from './entries.ts';
import { type Entry, LeftOut, readEntry } from './entry.ts';
import { STEPS_PER_FEED } from './recurrence.ts';
import { expandSeries } from './series.ts';
import { UTC, zoneFinder } from './zones.ts';

export interface CalendarJob {
  format: 'calendar';
  bytes: Uint8Array;
  now: Instant;
  /** The zone of the calendar's owner, if it is known. */
  timezone: string | null;
}

export interface ReadCalendar {
  events: CalendarEvent[];
  leftOut: CalendarLeftOut;
  /** A feed with only the times and public titles of what is not past. It gives the same events, and later ones. */
  source: string;
}

/** Keeps as many events as the limits allow, those nearest to now first. */
function withinLimits(all: CalendarEvent[], now: Instant, from: Instant, until: Instant): CalendarEvent[] {
  const distance = ({ startsAt, endsAt }: CalendarEvent): number => Math.max(0, startsAt - now, now - endsAt);
  const counts = new Map<number, number>();
  const kept: CalendarEvent[] = [];
  for (const event of all.toSorted((a, b) => distance(a) - distance(b))) {
    if (kept.length === CALENDAR_LIMITS.events) break;
    const first = Math.floor(Math.max(event.startsAt, from) / DAY);
    const last = Math.max(first, Math.floor((Math.min(event.endsAt, until) - 1) / DAY));
    const days = Array.from({ length: last - first + 1 }, (_, day) => first + day);
    if (days.some((day) => counts.get(day) === CALENDAR_LIMITS.eventsPerDay)) continue;
    for (const day of days) counts.set(day, (counts.get(day) ?? 0) + 1);
    kept.push(event);
  }
  return kept.sort((a, b) => a.startsAt - b.startsAt || a.endsAt - b.endsAt);
}

/** Settles the titles of a series. An exception to a private series is private, and one with no title has the series's. */
function withTitles(entries: Entry[]): Entry[] {
  const master = entries.find(({ replaces }) => !replaces);
  const isPrivate = entries.some((entry) => !entry.replaces && entry.isPrivate);
  return entries.map((entry) => {
    const series = entry.replaces && master;
    const hidden = isPrivate || entry.isPrivate || entry.cancelled;
    return { ...entry, title: hidden ? null : (entry.title ?? series?.title ?? null) };
  });
}

const linesToKeep = ({ lines, title }: Entry, uid: number): string[] => [
  `UID:${uid}`,
  ...(title ? [`SUMMARY:${title.replace(/[\\;,]/g, '\\$&')}`] : []),
  ...lines,
];

export function readFeed({ bytes, now, timezone }: CalendarJob): ReadCalendar | CalendarError {
  const feed = splitFeed(bytes);
  if ('code' in feed) return feed;
  const named = zoneFinder(feed.zones);
  const [ofFeed, ofOwner] = [named(feed.zoneName), named(timezone)];
  const zones = { named, floating: ofFeed ?? ofOwner ?? UTC, ofDates: ofOwner ?? ofFeed ?? UTC };
  const leftOut = { unreadable: 0, tooComplex: 0, unknownZone: 0, overLimit: 0 };
  function unlessLeftOut<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      leftOut[error instanceof LeftOut ? error.reason : 'unreadable']++;
      return undefined;
    }
  }

  const byUid = new Map<string | number, Entry[]>();
  for (const [place, lines] of feed.entries.entries()) {
    const entry = unlessLeftOut(() => readEntry(lines, zones));
    if (!entry) continue;
    const uid = entry.uid || place;
    if (!byUid.get(uid)?.push(entry)) byUid.set(uid, [entry]);
  }

  const [from, until] = [now - CALENDAR_LIMITS.daysBack * DAY, now + CALENDAR_LIMITS.daysAhead * DAY];
  const search = { from, until, budget: { steps: STEPS_PER_FEED } };
  const current = [...byUid.values()].map(withTitles).flatMap((entries) => {
    const expanded = unlessLeftOut(() => expandSeries(entries, search));
    return expanded?.isCurrent ? { entries, ...expanded } : [];
  });
  const all = current.flatMap(({ occurrences }) => occurrences);
  const events = withinLimits(all, now, from, until);
  const entries = current.flatMap((series, uid) => series.entries.map((entry) => linesToKeep(entry, uid)));
  return {
    events,
    leftOut: { ...leftOut, overLimit: all.length - events.length },
    source: joinFeed({ ...feed, entries }),
  };
}
