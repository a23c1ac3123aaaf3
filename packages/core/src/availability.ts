import {
  type Availability,
  type AvailabilitySource,
  type Block,
  DAY,
  type Instant,
  iso,
  type Mode,
  type Outlook,
} from '@kith/contracts';
import { addDays, datesFrom, localTime } from './calendar.ts';
import { placeEvents } from './event-blocks.ts';
import { modeOf, placeBlocks, type Schedule } from './schedule.ts';

export interface Override {
  /** The id rises with each new override, so the newer of two equal overrides wins. */
  id: number;
  conversationId: string | null;
  source: 'manual' | 'tool';
  mode: Mode;
  reason: string | null;
  startsAt: Instant;
  endsAt: Instant | null;
}

/** A life is a schedule with its overrides, which together decide whether a persona is available to a user. */
export interface Life extends Schedule {
  overrides: Override[];
}

/** A presence is a stretch of time with one availability. A null edge is unknown or absent. */
export interface Presence {
  mode: Mode;
  reason: string | null;
  source: AvailabilitySource;
  from: Instant | null;
  until: Instant | null;
  block?: Block;
}

/** A schedule is searched this many days ahead for the next change. It is over a week, so that any routine shows. */
export const HORIZON_DAYS = 8;

const FREE = { mode: 'online', reason: null, source: 'default' } as const;

/** Lists the overrides and blocks that could apply around `at`, strongest first. */
function candidates(life: Life, at: Instant, daysAhead: number): Presence[] {
  const strength = (override: Override): number =>
    (override.source === 'manual' ? 2 : 0) + (override.conversationId ? 1 : 0);
  const overrides = life.overrides
    .toSorted((a, b) => strength(b) - strength(a) || b.id - a.id)
    .map(({ mode, reason, source, startsAt, endsAt }) => ({ mode, reason, source, from: startsAt, until: endsAt }));

  const today = localTime(at, life.timezone).date;
  const dates = datesFrom(addDays(today, -2), daysAhead + 3);
  const laidOut = (place: typeof placeBlocks): Presence[] =>
    dates
      .flatMap((date) => place(life, date))
      .filter(({ from, until }) => from < until)
      .sort((a, b) => b.from - a.from || a.until - b.until)
      .map(({ block, from, until }) => ({
        mode: modeOf(block),
        reason: block.title || block.activity,
        source: 'schedule',
        from,
        until,
        block,
      }));
  return [...overrides, ...(life.calendar ? laidOut(placeEvents) : []), ...laidOut(placeBlocks)];
}

function presenceWithin(life: Life, at: Instant, daysAhead: number): Presence {
  const all = candidates(life, at, daysAhead);
  const winnerAt = (instant: Instant): Omit<Presence, 'from' | 'until'> =>
    all.find(({ from, until }) => (from ?? instant) <= instant && instant < (until ?? Infinity)) ?? FREE;
  const current = winnerAt(at);
  const differs = (instant: Instant): boolean => {
    const other = winnerAt(instant);
    return other.mode !== current.mode || other.reason !== current.reason || other.source !== current.source;
  };

  // Blocks are only laid out near `at`, so an edge further off says nothing of the schedule. An override's end does.
  const overridden = current.source === 'manual' || current.source === 'tool';
  const edges = [...all.map(({ from }) => from), ...all.map(({ until }) => until)]
    .filter((edge) => edge !== null)
    .sort((a, b) => a - b);
  const known = (edge: Instant): boolean =>
    overridden || !current.block || (edge >= at - 2 * DAY && edge <= at + daysAhead * DAY);
  return {
    ...current,
    from: edges.findLast((edge) => edge <= at && known(edge) && differs(edge - 1)) ?? null,
    until: edges.find((edge) => edge > at && known(edge) && differs(edge)) ?? null,
  };
}

/**
 * Returns the persona's presence at an instant. Manual overrides beat the persona's own, which beat its calendar, which
 * beats the day's blocks. Of two blocks, the later to start wins.
 */
export function presenceAt(life: Life, at: Instant): Presence {
  const near = presenceWithin(life, at, 1);
  return near.until !== null && near.until <= at + DAY ? near : presenceWithin(life, at, HORIZON_DAYS);
}

/** Returns the first stretch from `presence` on in which the persona is not offline, or null if none is in sight. */
export function nextAvailable(life: Life, presence: Presence): Presence | null {
  let next = presence;
  for (let hops = 0; next.mode === 'offline'; hops++) {
    if (next.until === null || hops === 100) return null;
    next = { ...presenceAt(life, next.until), from: next.until };
  }
  return next;
}

export function toAvailability({ mode, reason, source, from, until }: Presence): Availability {
  return { mode, reason, source, from: iso(from), until: iso(until) };
}

export function outlookAt(life: Life, at: Instant): Outlook {
  const current = presenceAt(life, at);
  const next = current.until === null ? null : toAvailability(presenceAt(life, current.until));
  return { current: toAvailability(current), next };
}
