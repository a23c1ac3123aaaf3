import { type Block, DAY, MINUTE } from '@kith/contracts';
import { addDays, instantAt, type LocalDate, localTime } from './calendar.ts';
import { blocksOn, type PlacedBlock, placeBlocks, type Schedule } from './schedule.ts';

type Span = Pick<PlacedBlock, 'from' | 'until'>;

const without = (span: Span, gap: Span): Span[] =>
  [
    { from: span.from, until: Math.min(span.until, gap.from) },
    { from: Math.max(span.from, gap.until), until: span.until },
  ].filter(({ from, until }) => from < until);

const toMinute = (at: number): number => Math.floor(at / MINUTE) * MINUTE;

/**
 * Gives the blocks that a persona's calendar puts on a date, which beat the day's own. An event is cut at midnight. One
 * that lasts all day, or a day or more, leaves out the persona's sleep.
 */
export function placeEvents(schedule: Schedule, date: LocalDate): PlacedBlock[] {
  const { calendar, timezone } = schedule;
  if (!calendar) return [];
  const [dayStart, dayEnd] = [instantAt(date, 0, timezone), instantAt(addDays(date, 1), 0, timezone)];
  const sleeps = [addDays(date, -1), date]
    .flatMap((day) => placeBlocks(schedule, day))
    .filter(({ block }) => block.activity === 'sleep');
  return calendar.events
    .flatMap(({ title, startsAt, endsAt, allDay }) => {
      const span = { from: Math.max(toMinute(startsAt), dayStart), until: Math.min(toMinute(endsAt), dayEnd) };
      if (span.from >= span.until) return [];
      const gaps = allDay || endsAt - startsAt >= DAY ? sleeps : [];
      const pieces = gaps.reduce((left, gap) => left.flatMap((piece) => without(piece, gap)), [span]);
      return pieces.map(({ from, until }) => {
        const [start, end] = [
          localTime(from, timezone).time,
          until === dayEnd ? '24:00' : localTime(until, timezone).time,
        ];
        const block = { start, end, activity: calendar.activity, mode: calendar.mode, ...(title && { title }) };
        return { block, from, until };
      });
    })
    .sort((a, b) => a.from - b.from);
}

/** Lists a date's own blocks together with those of the calendar. */
export function agendaOn(schedule: Schedule, date: LocalDate): Block[] {
  const [own, events] = [blocksOn(schedule, date), placeEvents(schedule, date).map(({ block }) => block)];
  return events.length === 0 ? own : [...own, ...events].sort((a, b) => a.start.localeCompare(b.start));
}
