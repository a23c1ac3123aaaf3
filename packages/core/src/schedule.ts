import type { Activity, Block, CalendarEvent, Instant, Mode, Routine } from '@kith/contracts';
import { instantAt, type LocalDate, minutesOf, weekdayOf } from './calendar.ts';

const USUAL_MODE: Record<Activity, Mode> = {
  sleep: 'offline',
  work: 'do_not_disturb',
  study: 'do_not_disturb',
  job_search: 'do_not_disturb',
  travel: 'do_not_disturb',
  commute: 'do_not_disturb',
  rest: 'online',
  meal: 'online',
  exercise: 'online',
  errand: 'online',
  social: 'online',
  free: 'online',
};

export const modeOf = (block: Block): Mode => block.mode ?? USUAL_MODE[block.activity];

/** A schedule decides a persona's days. A date's plan replaces the routine on that date. */
export interface Schedule {
  timezone: string;
  routine: Routine;
  plans: Record<LocalDate, Block[]>;
  /** The busy events of the persona's calendar, and what their blocks are like. */
  calendar?: { activity: Activity; mode: Mode; events: CalendarEvent[] } | undefined;
}

const dayless = new WeakMap<Routine[number], Block>();

/**
 * Returns a routine's block without its weekdays. The copy is cached, since one look at availability lays out a dozen
 * days.
 */
function withoutDays(usual: Routine[number]): Block {
  if (!dayless.has(usual)) {
    const { days: _, ...block } = usual;
    dayless.set(usual, block);
  }
  return dayless.get(usual) as Block;
}

export function routineOn(routine: Routine, date: LocalDate): Block[] {
  const weekday = weekdayOf(date);
  return routine
    .filter(({ days }) => !days || days.includes(weekday))
    .map(withoutDays)
    .sort((a, b) => minutesOf(a.start) - minutesOf(b.start));
}

/** Returns the blocks that start on a date: its plan, or the routine when it has none. */
export function blocksOn(schedule: Schedule, date: LocalDate): Block[] {
  return schedule.plans[date] ?? routineOn(schedule.routine, date);
}

/** Returns a block's start and end in minutes from its day's midnight. */
function extentOf(block: Pick<Block, 'start' | 'end'>): [number, number] {
  const [start, end] = [minutesOf(block.start), minutesOf(block.end)];
  return [start, end > start ? end : end + 1440];
}

export interface PlacedBlock {
  block: Block;
  from: Instant;
  until: Instant;
}

export function placeBlocks(schedule: Schedule, date: LocalDate): PlacedBlock[] {
  return blocksOn(schedule, date).map((block) => {
    const [start, end] = extentOf(block);
    return { block, from: instantAt(date, start, schedule.timezone), until: instantAt(date, end, schedule.timezone) };
  });
}
