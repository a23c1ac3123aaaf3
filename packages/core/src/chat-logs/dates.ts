import { DateInput, type Instant, InstantInput } from '@kith/contracts';
import { instantAt } from '../calendar.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** Matches "June 19, 2023 2:20pm". */
const SPOKEN = /^([a-z]{3})[a-z]* (\d\d?), (\d{4}),? (\d\d?):(\d\d?)\s?([ap])m$/i;
/** Matches "2023-6-5 @14h 56m 50s 682ms" and "2024-07-12@01h31m37s". SillyTavern writes these in local time. */
const STAMPED = /^(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?(\d{1,3})ms)?$/;
const LOCAL_ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d{3})\d*)?)?)?$/;

/** A Unix time below this counts seconds. In milliseconds it would lie before 1974. */
const MOST_SECONDS = 1e11;

/** Gives a local time's year, month, day, hour, minute, second and millisecond, as far as it has them. */
function partsOf(text: string): number[] | undefined {
  const [, month, day, year, hour, minute, half] = SPOKEN.exec(text.toLowerCase()) ?? [];
  if (month)
    return [year, MONTHS.indexOf(month) + 1, day, (Number(hour) % 12) + (half === 'p' ? 12 : 0), minute].map(Number);
  return (STAMPED.exec(text) ?? LOCAL_ISO.exec(text))?.slice(1).map((part) => Number(part ?? 0));
}

export interface SendDate {
  at: Instant;
  /** The date named no time zone. */
  isLocal: boolean;
}

/** Reads a `send_date` in any form that SillyTavern has written. Anything else gives null. */
export function readSendDate(written: string, zone: string): SendDate | null {
  if (/^\d{9,14}(\.\d+)?$/.test(written))
    return { at: Math.round(Number(written) * (Number(written) < MOST_SECONDS ? 1000 : 1)), isLocal: false };
  const parts = partsOf(written);
  if (!parts) {
    const { data: at } = InstantInput.safeParse(written.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'));
    return at ? { at, isLocal: false } : null;
  }
  const [year = 0, month, day, hour = 0, minute = 0, second = 0, millisecond = 0] = parts;
  const date = [year, month, day].map((part) => String(part).padStart(2, '0')).join('-');
  if (year < 1971 || year > 8999 || !DateInput.safeParse(date).success || hour > 23 || minute > 59 || second > 59)
    return null;
  return { at: instantAt(date, 60 * hour + minute, zone) + 1000 * second + millisecond, isLocal: true };
}

/** Finds the places of the longest run of times that never goes back, by patience sorting. */
function longestRun(times: (Instant | null)[]): Set<number> {
  const ends: { place: number; at: Instant }[] = [];
  const before = new Map<number, number | undefined>();
  for (const [place, at] of times.entries()) {
    if (at === null) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.at ?? 0) <= at) low = middle + 1;
      else high = middle;
    }
    before.set(place, ends[low - 1]?.place);
    ends[low] = { place, at };
  }
  const run = new Set<number>();
  for (let place = ends.at(-1)?.place; place !== undefined; place = before.get(place)) run.add(place);
  return run;
}

/**
 * Makes times follow the order of their messages, and changes as few as it can, so that one wrong date does not move all
 * after it. A time that is missing or out of order becomes its neighbour's, or `fallback` if there is none.
 */
export function inOrder(times: (Instant | null)[], fallback: Instant): Instant[] {
  const run = longestRun(times);
  let latest = times.find((_, place) => run.has(place)) ?? fallback;
  return times.map((at, place) => {
    if (at !== null && run.has(place)) latest = at;
    return latest;
  });
}
