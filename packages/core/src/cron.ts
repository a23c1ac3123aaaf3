// When a cron expression occurs in a time zone. croner finds wall times, and `instantAt` places them, so a time that a
// clock change skips moves forward and one that it repeats occurs once.
import { DAY, type Instant, MINUTE } from '@kith/contracts';
import { Cron } from 'croner';
import { instantAt, localTime, minutesOf, utcDate } from './calendar.ts';
import { memoized } from './memoized.ts';

export interface CronTime {
  cron: string;
  zone: string;
  /** The wall time that last fired, perhaps in another zone. No earlier one occurs. */
  firedWall?: number | null | undefined;
}

const fieldsOf = (cron: string): string[] => cron.trim().split(/\s+/);
const parsed = memoized((cron: string) => new Cron(fieldsOf(cron).join(' '), { utcOffset: 0 }));
const nextWall = (cron: string, wall: number): number => parsed(cron).nextRun(new Date(wall))?.getTime() ?? Infinity;

const NAMES = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat/gi;

/** Tells what is wrong with a cron expression, or gives null. Only standard cron is taken, so that stored ones outlive croner. */
export function cronFault(cron: string): string | null {
  const { length } = fieldsOf(cron);
  if (length === 6 || length === 7)
    return 'Must have five fields. There is none for seconds or years, and the limit is once a minute';
  if (length !== 5) return 'Must have five fields: minute, hour, day of month, month and day of week';
  if (/[^\d\s*,/-]/.test(cron.replace(NAMES, '')))
    return 'May hold only numbers, three-letter names and * , - /. L, W, #, ? and + are not supported';
  try {
    return nextWall(cron, 0) === Infinity ? 'Never occurs' : null;
  } catch (error) {
    return (error as Error).message.replace('CronPattern: ', '');
  }
}

/** Gives the minute that a zone's clocks show, as if it were in UTC. */
export function wallAt(at: Instant, zone: string): number {
  const { date, time } = localTime(at, zone);
  return Date.parse(date) + minutesOf(time) * MINUTE;
}

const placed = (wall: number, zone: string): Instant => instantAt(utcDate(wall), (wall % DAY) / MINUTE, zone);

/** Gives the first occurrence at or after `from`. */
export function nextCron({ cron, zone, firedWall }: CronTime, from: Instant): Instant {
  // A time that was skipped in the last day may have moved past `from`, so the search starts by the lower offset.
  const lowest = Math.min(wallAt(from, zone), wallAt(from - DAY, zone) + DAY);
  // What occurs in every hour has no local hour to keep, and need not rest after a move to the west.
  const floor = fieldsOf(cron)[1] === '*' ? 0 : (firedWall ?? 0);
  let first = Infinity;
  for (let wall = nextWall(cron, Math.max(lowest - 1, floor)); wall < Infinity; wall = nextWall(cron, wall)) {
    const at = placed(wall, zone);
    if (at < from) continue;
    first = Math.min(first, at);
    // Only a time that was moved forward can come after a later wall time.
    if (wallAt(at, zone) === wall) break;
  }
  return first;
}

/** Gives the last occurrence from `from` to `until`, or null. It halves the span, so a year of minutes takes 20 tries. */
export function latestCron(time: CronTime, from: Instant, until: Instant): Instant | null {
  let latest = nextCron(time, from);
  if (latest > until) return null;
  for (let end = until; end - latest >= MINUTE; ) {
    const middle = Math.ceil((latest + end) / 2);
    const next = nextCron(time, middle);
    if (next <= until) latest = next;
    else end = middle;
  }
  return latest;
}

export const occursAt = (time: CronTime, at: Instant): boolean => nextCron(time, at) === at;
