import { Activity, type Block, trimTo } from '@kith/contracts';
import { minutesOf, timeOf } from './calendar.ts';

/** A block as a model writes it. */
export interface RoughBlock {
  start: string;
  end: string;
  activity: string;
  title?: string | null | undefined;
  happening?: string | null | undefined;
  special?: boolean;
}

/** A prompt shows a block as "title (activity)", and a small model copies that into the title. */
const ACTIVITY_AT_END = new RegExp(String.raw`(?: \((?:${Activity.options.join('|')})\))+$`);

/** Generated days are laid on a grid of this many minutes. */
const GRID = 10;

function readTime(written: string): number | null {
  const match = /^(\d{1,2})(?:[:.h](\d{2}))?(?::\d{2})?\s*(?:([ap])\.?m?\.?)?$/i.exec(written.trim());
  if (!match) return null;
  const [hour, minute, half] = [Number(match[1]), Number(match[2] ?? 0), match[3]?.toLowerCase()];
  const minutes = (half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour) * 60 + minute;
  return minute < 60 && minutes <= 1440 ? Math.round(minutes / GRID) * GRID : null;
}

/**
 * Reads a block's start and end. A model may write a block's whole span, such as "08:00-09:00", for its start or its
 * end.
 */
function readSpan({ start, end }: RoughBlock): [number | null, number | null] {
  const timesIn = (written: string): string[] => written.slice(0, 40).split(/[-–]/);
  return [readTime(timesIn(start)[0] ?? ''), readTime(timesIn(end).at(-1) ?? '')];
}

/**
 * Finds the activity that a word means, since a server that does not enforce the schema lets "Sleeping" or "commuting"
 * through.
 */
function activityOf(written: string): Activity {
  const words = written
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
  const stemOf = (word: string): string => word.replace(/(?:ing|es?|s)$/, '');
  return Activity.options.find((activity) => stemOf(activity) === stemOf(words)) ?? 'free';
}

/** A block's happening is stored as its description. Small models write "none" or "null" where there is none. */
function happeningOf({ happening }: RoughBlock): Pick<Block, 'description'> {
  const description = trimTo(happening ?? '', 300);
  return description && !/^(?:none|null|nothing|n\/a)\.?$/i.test(description) ? { description } : {};
}

/**
 * Puts a model's blocks in order on the grid. Of two that overlap, the earlier one ends when the later starts, and
 * resumes if it outlasts it. Blocks whose times cannot be read are left out, and gaps stay as free time.
 */
export function repairDay(rough: RoughBlock[]): Block[] {
  const read = rough.flatMap((block) => {
    const { activity, title, special } = block;
    const [from, until] = readSpan(block);
    if (from === null || until === null || from === until) return [];
    const known = activityOf(activity);
    const label = title?.trim().slice(0, 200).replace(ACTIVITY_AT_END, '').toWellFormed();
    const first = from % 1440;
    return [
      {
        first,
        last: until > first ? until : until + 1440,
        activity: known,
        ...(label ? { title: label } : {}),
        ...happeningOf(block),
        ...(special ? { kind: 'special' as const } : {}),
      },
    ];
  });
  read.sort((a, b) => a.first - b.first || b.last - a.last);

  const slots: ((typeof read)[number] | undefined)[] = Array.from({ length: 2880 / GRID });
  for (const block of read) slots.fill(block, block.first / GRID, block.last / GRID);

  const blocks: Block[] = [];
  for (let slot = 0; slot < 1440 / GRID; ) {
    const owner = slots[slot];
    const start = slot;
    while (slot < slots.length && slots[slot] === owner) slot++;
    if (!owner) continue;
    const { first: _first, last: _last, ...what } = owner;
    blocks.push({ start: timeOf(start * GRID), end: timeOf(slot * GRID), ...what });
  }
  return blocks;
}

const isSleep = ({ activity }: RoughBlock): boolean => activityOf(activity) === 'sleep';

/** Says whether a day has blocks but no sleep. An empty day does not count, so it is left as it is. */
const lacksSleep = (blocks: Block[]): boolean => blocks.length > 0 && !blocks.some(isSleep);

function beginsIn(block: RoughBlock, other: RoughBlock): boolean {
  const [[begins], [from, until]] = [readSpan(block), readSpan(other)];
  if (begins === null || from === null || until === null) return false;
  return begins >= from && (begins < until || until <= from);
}

/** Adds sleep to a day. Blocks that would begin during it give way, or they could leave nothing of it. */
const withSleep = (rough: RoughBlock[], sleeps: RoughBlock[]): RoughBlock[] => [
  ...rough.filter((block) => !sleeps.some((sleep) => beginsIn(block, sleep))),
  ...sleeps,
];

/** Lists the minutes at which sleep may begin, from 23:00 outward, so that the most usual one wins a tie. */
const BEDTIMES = Array.from(
  { length: 24 },
  (_, index) => ((23 + (index % 2 ? (index + 1) / 2 : -index / 2)) % 24) * 60,
);
const NIGHT = 8 * 60;

/** Repairs a model's usual day. One without sleep gets it in the eight hours that its other blocks leave most free. */
export function repairRoutine(rough: RoughBlock[]): Block[] {
  const blocks = repairDay(rough);
  if (!lacksSleep(blocks)) return blocks;
  const after = (from: number, minute: number): number => (minute - from + 1440) % 1440;
  const isBusy = (minute: number): boolean =>
    blocks.some(({ start, end }) => after(minutesOf(start), minute) < after(minutesOf(start), minutesOf(end)));
  const clashes = BEDTIMES.map(
    (bedtime) => Array.from({ length: NIGHT / GRID }, (_, slot) => bedtime + slot * GRID).filter(isBusy).length,
  );
  const bedtime = BEDTIMES[clashes.indexOf(Math.min(...clashes))] as number;
  return repairDay(withSleep(rough, [{ start: timeOf(bedtime), end: timeOf(bedtime + NIGHT), activity: 'sleep' }]));
}

/** Adds the routine's sleep to a model's day that has none. A sleep in the middle of the day's own work does not count. */
export function withUsualSleep(written: RoughBlock[], usual: Block[]): RoughBlock[] {
  const shifts = written.filter(({ activity }) => activityOf(activity) === 'work');
  const worksNights = usual.some(({ activity, start, end }) => activity === 'work' && end < start);
  const isOnShift = (block: RoughBlock): boolean => isSleep(block) && shifts.some((shift) => beginsIn(block, shift));
  const rough = worksNights ? written.filter((block) => !isOnShift(block)) : written;
  return lacksSleep(repairDay(rough)) ? withSleep(rough, usual.filter(isSleep)) : rough;
}

/** Repairs a model's day, and keeps what the routine says that a model is not asked for: modes and exact minutes. */
export function fitToUsual(rough: RoughBlock[], usual: Block[]): Block[] {
  const outline = (blocks: RoughBlock[]): string =>
    blocks.map(({ start, end, activity, title }) => [start, end, activity, title ?? '']).join();
  if (outline(rough) === outline(usual) && !rough.some(({ special }) => special))
    return usual.map((block, index) => ({ ...block, ...happeningOf(rough[index] as RoughBlock) }));
  return repairDay(rough).map((block) => {
    const mode = usual.find(({ activity }) => activity === block.activity)?.mode;
    return mode ? { ...block, mode } : block;
  });
}
