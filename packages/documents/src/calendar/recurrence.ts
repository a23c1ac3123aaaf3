import { DAY } from '@kith/contracts';
import ICAL from 'ical.js';
import { type Entry, instantOf, LeftOut, readTime } from './entry.ts';
import { floatingTime, type Wall } from './zones.ts';

/** A step is one time that a rule considers, whether or not it matches. A daily rule takes 365 a year. */
const STEPS_PER_RULE = 20_000;
export const STEPS_PER_FEED = 500_000;

const MOST_STARTS = 1100;

export interface Search {
  from: Wall;
  until: Wall;
  /** The steps that the feed has left. */
  budget: { steps: number };
}

/** ical.js rolls a date that does not exist, such as 29 February, into the next month. The standard skips it. */
function isRolledOver({ freq, parts }: ICAL.Recur, time: ICAL.Time, first: ICAL.Time): boolean {
  if (parts.BYMONTH && !parts.BYMONTH.includes(time.month)) return true;
  const namesDays = parts.BYDAY || parts.BYMONTHDAY || parts.BYYEARDAY || parts.BYWEEKNO;
  return (freq === 'YEARLY' || freq === 'MONTHLY') && !namesDays && time.day !== first.day;
}

/**
 * Lists the wall times at which a rule starts an event within the search, and tells whether it goes on after that. The
 * rule runs on the wall clock, so that an event keeps its hour when the clocks change.
 */
export function startsOf(
  { start }: Entry,
  { until: lastTime, count, ...data }: Entry['rules'][number],
  { from, until, budget }: Search,
): { starts: Wall[]; goesOn: boolean } {
  const starts: Wall[] = [];
  const last = lastTime ? readTime(lastTime, start.zone, start.zone) : undefined;
  if (last && last.wall + 2 * DAY < from) return { starts, goesOn: false };
  const isOver = (wall: Wall): boolean => {
    if (!last || wall < last.wall - DAY) return false;
    return last.isDate ? wall >= last.wall + DAY : start.zone(wall) > instantOf(last);
  };

  const rule = ICAL.Recur.fromData(data);
  if (!rule.freq) throw new LeftOut('unreadable');
  if (rule.freq === 'SECONDLY' || rule.freq === 'MINUTELY' || budget.steps <= 0) throw new LeftOut('tooComplex');
  const first = floatingTime(start.wall);
  const iterator = rule.iterator(first);
  // The iterator would search for ever if the rule never matches. It makes this check of each time that it considers.
  const matches = iterator.check_contracting_rules.bind(iterator);
  let steps = 0;
  iterator.check_contracting_rules = () => {
    if (++steps > STEPS_PER_RULE || --budget.steps <= 0) throw new LeftOut('tooComplex');
    return matches();
  };

  for (let left = Number(count) > 0 ? Number(count) : Infinity; left > 0; ) {
    const time = iterator.next();
    if (!time) break;
    if (isRolledOver(rule, time, first)) continue;
    const wall = Date.UTC(time.year, time.month - 1, time.day, time.hour, time.minute, time.second);
    if (isOver(wall)) break;
    if (wall > until) return { starts, goesOn: true };
    if (wall >= from && starts.push(wall) > MOST_STARTS) throw new LeftOut('tooComplex');
    left--;
  }
  return { starts, goesOn: false };
}
