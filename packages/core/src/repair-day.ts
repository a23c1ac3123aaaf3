import { Activity, type Block } from '@kith/contracts';
import { timeOf } from './calendar.ts';

/** A block as a model writes it. */
export interface RoughBlock {
  start: string;
  end: string;
  activity: string;
  title?: string | null | undefined;
  special?: boolean;
}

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
 * Puts a model's blocks in order on the grid. Of two that overlap, the earlier one ends when the later starts, and
 * resumes if it outlasts it. Blocks whose times cannot be read are left out, and gaps stay as free time.
 */
export function repairDay(rough: RoughBlock[]): Block[] {
  const read = rough.flatMap(({ start, end, activity, title, special }) => {
    const [from, until] = [readTime(start), readTime(end)];
    if (from === null || until === null || from === until) return [];
    const known =
      Activity.safeParse(
        activity
          .trim()
          .toLowerCase()
          .replace(/[\s-]+/g, '_'),
      ).data ?? 'free';
    const label = title?.trim().slice(0, 200).toWellFormed();
    const first = from % 1440;
    return [
      {
        first,
        last: until > first ? until : until + 1440,
        activity: known,
        ...(label ? { title: label } : {}),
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

/** Repairs a model's day, and keeps what the routine says that a model is not asked for: modes and exact minutes. */
export function fitToUsual(rough: RoughBlock[], usual: Block[]): Block[] {
  const outline = (blocks: RoughBlock[]): string =>
    blocks.map(({ start, end, activity, title }) => [start, end, activity, title ?? '']).join();
  if (outline(rough) === outline(usual) && !rough.some(({ special }) => special)) return usual;
  return repairDay(rough).map((block) => {
    const mode = usual.find(({ activity }) => activity === block.activity)?.mode;
    return mode ? { ...block, mode } : block;
  });
}
