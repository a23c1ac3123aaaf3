import { DAY, type Instant, Weekday } from '@kith/contracts';
import { Temporal } from 'temporal-polyfill';

/** A calendar date, as YYYY-MM-DD. */
export type LocalDate = string;

const midnightUtc = (date: LocalDate): Instant => Date.parse(`${date}T00:00:00Z`);

export function addDays(date: LocalDate, days: number): LocalDate {
  return new Date(midnightUtc(date) + days * DAY).toISOString().slice(0, 10);
}

export function utcDate(at: Instant): LocalDate {
  return new Date(at).toISOString().slice(0, 10);
}

export function weekdayOf(date: LocalDate): Weekday {
  return Weekday.options[(new Date(midnightUtc(date)).getUTCDay() + 6) % 7] as Weekday;
}

export const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3, 5));

export function timeOf(minutes: number): string {
  return [Math.floor(minutes / 60) % 24, minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** Zone rules are slow to consult, and a fleet asks the same few questions of them all day. */
const answers = new Map<string, number>();

function remembered(question: string, answer: () => number): number {
  let value = answers.get(question);
  if (value === undefined) {
    if (answers.size >= 50_000) answers.clear();
    value = answer();
    answers.set(question, value);
  }
  return value;
}

function offsetAt(at: Instant, zone: string): number {
  return Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(zone).offsetNanoseconds / 1e6;
}

/** The zone's offset, if it is the same from the day before this UTC day to the day after. */
function steadyOffset(at: Instant, zone: string): number | null {
  const day = Math.floor(at / DAY);
  const [before, after] = [day - 1, day + 2].map((edge) =>
    remembered(`${zone} ${edge}`, () => offsetAt(edge * DAY, zone)),
  );
  return before === after ? (before ?? null) : null;
}

export interface LocalTime {
  date: LocalDate;
  /** HH:MM */
  time: string;
}

export function localTime(at: Instant, zone: string): LocalTime {
  const wall = new Date(at + (steadyOffset(at, zone) ?? offsetAt(at, zone))).toISOString();
  return { date: wall.slice(0, 10), time: wall.slice(11, 16) };
}

/**
 * The instant when the wall clock shows `minutes` past the date's midnight. A time that a clock change skips moves
 * forward; a time that it repeats is the first of the two.
 */
export function instantAt(date: LocalDate, minutes: number, zone: string): Instant {
  const wall = midnightUtc(date) + minutes * 60_000;
  const offset = steadyOffset(wall, zone);
  if (offset !== null) return wall - offset;
  return remembered(
    `${zone} wall ${wall}`,
    () =>
      Temporal.PlainDateTime.from(new Date(wall).toISOString().slice(0, 16)).toZonedDateTime(zone).epochMilliseconds,
  );
}
