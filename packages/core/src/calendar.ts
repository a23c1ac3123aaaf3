import { DAY, type Instant, Weekday } from '@kith/contracts';
import { Temporal } from 'temporal-polyfill';
import { memoized } from './memoized.ts';

/** A calendar date, as YYYY-MM-DD. */
export type LocalDate = string;

const midnightUtc = memoized((date: LocalDate): Instant => Date.parse(`${date}T00:00:00Z`));
const dateOfDay = memoized((day: number): LocalDate => new Date(day * DAY).toISOString().slice(0, 10));

export const utcDate = (at: Instant): LocalDate => dateOfDay(Math.floor(at / DAY));

export const addDays = (date: LocalDate, days: number): LocalDate => utcDate(midnightUtc(date) + days * DAY);

export const datesFrom = (first: LocalDate, count: number): LocalDate[] =>
  Array.from({ length: count }, (_, day) => addDays(first, day));

export const weekdayOf: (date: LocalDate) => Weekday = memoized(
  (date) => Weekday.options[(new Date(midnightUtc(date)).getUTCDay() + 6) % 7] as Weekday,
);

export const minutesOf: (time: string) => number = memoized(
  (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3, 5)),
);

export const timeOf: (minutes: number) => string = memoized((minutes) =>
  [Math.floor(minutes / 60) % 24, minutes % 60].map((part) => String(part).padStart(2, '0')).join(':'),
);

function offsetAt(at: Instant, zone: string): number {
  return Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(zone).offsetNanoseconds / 1e6;
}

interface Zone {
  /** Returns the zone's offset, or null if it changes between the day before this UTC day and the day after. */
  steadyOn(day: number): number | null;
  /** Returns the instant of a wall time, given as if it were in UTC. */
  instantOf(wall: number): Instant;
}

const zoneNamed = memoized(
  (zone: string): Zone => ({
    steadyOn: memoized((day) => {
      const before = offsetAt((day - 1) * DAY, zone);
      return before === offsetAt((day + 2) * DAY, zone) ? before : null;
    }, 500),
    instantOf: memoized(
      (wall) =>
        Temporal.PlainDateTime.from(new Date(wall).toISOString().slice(0, 16)).toZonedDateTime(zone).epochMilliseconds,
    ),
  }),
);

const steadyOffset = (at: Instant, zone: string): number | null => zoneNamed(zone).steadyOn(Math.floor(at / DAY));

export interface LocalTime {
  date: LocalDate;
  /** HH:MM */
  time: string;
}

export function localTime(at: Instant, zone: string): LocalTime {
  const wall = at + (steadyOffset(at, zone) ?? offsetAt(at, zone));
  return { date: utcDate(wall), time: timeOf(Math.floor((wall - Math.floor(wall / DAY) * DAY) / 60_000)) };
}

/**
 * Returns the instant when the wall clock shows `minutes` past the date's midnight. A time that a clock change skips
 * moves forward; a time that it repeats is the first of the two.
 */
export function instantAt(date: LocalDate, minutes: number, zone: string): Instant {
  const wall = midnightUtc(date) + minutes * 60_000;
  const offset = steadyOffset(wall, zone);
  return offset === null ? zoneNamed(zone).instantOf(wall) : wall - offset;
}
