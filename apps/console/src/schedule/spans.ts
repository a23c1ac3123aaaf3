import type { Block } from '@kith/contracts';

export const DAY_MINUTES = 1440;

export interface Span {
  block: Block;
  from: number;
  until: number;
}

export const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** Places a block in minutes from a midnight. It belongs to the day that it starts on, and may run into the next. */
function place(block: Block, offset: number): Span {
  const [start, end] = [minutesOf(block.start), minutesOf(block.end)];
  return { block, from: offset + start, until: offset + (end > start ? end : end + DAY_MINUTES) };
}

/**
 * Gives the block that holds at each time of a day, by the rule that presence follows: the later to start, and of two
 * that start together the shorter. `before` are the blocks of the day before, and a calendar's `events` beat all.
 */
export function spansOf(blocks: Block[], before: Block[], events: Block[] = []): Span[] {
  const own = [...before.map((block) => place(block, -DAY_MINUTES)), ...blocks.map((block) => place(block, 0))];
  const placed = [events.map((block) => place(block, 0)), own].flatMap((layer) =>
    layer.sort((a, b) => b.from - a.from || a.until - b.until),
  );
  const spans: Span[] = [];
  for (let minute = 0; minute < DAY_MINUTES; minute++) {
    const block = placed.find(({ from, until }) => from <= minute && minute < until)?.block;
    const last = spans.at(-1);
    if (last && last.block === block && last.until === minute) last.until++;
    else if (block) spans.push({ block, from: minute, until: minute + 1 });
  }
  return spans;
}

/** Gives the blocks of a day that lose some of their time to another. */
export function overlapped(blocks: Block[], events: Block[] = []): Block[] {
  const spans = spansOf(blocks, [], events);
  return [...blocks, ...events].filter((block) => {
    const { from, until } = place(block, 0);
    return !spans.some(
      (span) => span.block === block && span.from === from && span.until >= Math.min(until, DAY_MINUTES),
    );
  });
}
