import { type CalendarEvent, DAY, type Instant } from '@kith/contracts';
import { utcDate } from '@kith/core';
import { type Entry, instantOf, type Time } from './entry.ts';
import { type Search, startsOf } from './recurrence.ts';

export interface Expanded {
  occurrences: CalendarEvent[];
  /** Some of the series lies in the window or after it. */
  isCurrent: boolean;
}

function occurrenceOf(entry: Entry, start: Time, recurring: boolean): CalendarEvent {
  const { title, busy, length } = { ...entry, ...start };
  const endWall = start.wall + length.days * DAY;
  const last = utcDate(Math.max(start.wall, endWall + length.ms - 1));
  const allDay = start.isDate ? { first: utcDate(start.wall), last } : null;
  return { title, startsAt: instantOf(start), endsAt: start.zone(endWall) + length.ms, allDay, busy, recurring };
}

/** Makes a test of whether a start is one of these times. Outlook names a day of an all-day series by its midnight. */
function oneOf(times: Time[], allDay: boolean): (start: Time) => boolean {
  const keys = new Set<string | Instant>(
    times.map((time) => (allDay || time.isDate ? utcDate(time.wall) : instantOf(time))),
  );
  return (start) => keys.has(utcDate(start.wall)) || keys.has(instantOf(start));
}

/** Gives the exceptions of a series. Of several for one occurrence, the one with the highest SEQUENCE holds. */
function exceptionsIn(entries: Entry[]): Entry[] {
  const byAge = entries.toSorted((a, b) => a.sequence - b.sequence);
  return [
    ...new Map(
      byAge.flatMap((entry) => (entry.replaces ? [[instantOf(entry.replaces), entry] as const] : [])),
    ).values(),
  ];
}

/** Gives the entries that are no exceptions. A feed may still have an older version, which a higher SEQUENCE replaces. */
function mastersIn(entries: Entry[]): Entry[] {
  const all = entries.filter(({ replaces }) => !replaces);
  const newest = all.reduce((most, { sequence }) => Math.max(most, sequence), -Infinity);
  return [
    ...new Map(all.filter(({ sequence }) => sequence === newest).map((entry) => [entry.start.wall, entry])).values(),
  ];
}

/** Lists the occurrences between two instants of the entries that share a UID. */
export function expandSeries(entries: Entry[], { from, until, budget }: Search): Expanded {
  const exceptions = exceptionsIn(entries);
  const masters = mastersIn(entries);
  const expanded: Expanded = { occurrences: [], isCurrent: false };
  if (masters.length > 0 && masters.every(({ cancelled }) => cancelled)) return expanded;
  const replaced = exceptions.flatMap(({ replaces }) => replaces ?? []);

  // An occurrence that was changed and then deleted keeps its exception in some feeds.
  const isDeleted = oneOf(
    masters.flatMap(({ excluded }) => excluded),
    false,
  );
  const newest = masters[0]?.sequence ?? 0;
  const standing = exceptions.filter(
    ({ replaces, sequence }) => !(replaces && sequence < newest && isDeleted(replaces)),
  );

  for (const entry of [...masters, ...standing].filter(({ cancelled }) => !cancelled)) {
    const { start, length, replaces, rules, added, excluded } = entry;
    // No wall clock is a day away from UTC.
    const search = { from: from - (length.days + 1) * DAY - length.ms, until: until + DAY, budget };
    const repeats = replaces ? [] : rules.map((rule) => startsOf(entry, rule, search));
    const starts = [start, ...added, ...repeats.flatMap(({ starts }) => starts.map((wall) => ({ ...start, wall })))];
    const current = starts.filter(({ wall }) => wall >= search.from);
    expanded.isCurrent ||= current.length > 0 || repeats.some(({ goesOn }) => goesOn);
    const near = current.filter(({ wall }) => wall <= search.until);
    if (near.length === 0) continue;
    const isGone = oneOf(replaces ? [] : [...excluded, ...replaced], start.isDate);
    const recurring = Boolean(replaces) || rules.length + added.length > 0;
    for (const time of new Map(near.map((each) => [instantOf(each), each])).values()) {
      const occurrence = occurrenceOf(entry, time, recurring);
      if (!isGone(time) && occurrence.endsAt > from && occurrence.startsAt < until)
        expanded.occurrences.push(occurrence);
    }
  }
  return expanded;
}
