import type { Block } from '@kith/contracts';
import type { ReactNode } from 'react';
import { spelled } from '../ui/wording.ts';

const DAY_MINUTES = 1440;

const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

const share = (minutes: number): string => `${(100 * minutes) / DAY_MINUTES}%`;

export const nameOf = ({ title, activity }: Block): string => title || spelled(activity);

/** Lays out a day's blocks. A block belongs to the day that it starts on, so last night's may run into this day. */
function spansOf(blocks: Block[], before: Block[]): { block: Block; from: number; until: number }[] {
  const overnight = ({ start, end }: Block): boolean => end <= start;
  return [
    ...before.filter(overnight).map((block) => ({ block, from: 0, until: minutesOf(block.end) })),
    ...blocks.map((block) => ({
      block,
      from: minutesOf(block.start),
      until: overnight(block) ? DAY_MINUTES : minutesOf(block.end),
    })),
  ].filter(({ from, until }) => until > from);
}

interface DayBarProps {
  blocks: Block[];
  before: Block[];
  /** The persona's time of day, if this is its today. */
  now?: string | undefined;
}

export function DayBar({ blocks, before, now }: DayBarProps): ReactNode {
  const spans = spansOf(blocks, before).map((span, id) => ({ id, ...span }));
  return (
    <span className="day-bar" aria-hidden="true">
      {spans.map(({ id, block, from, until }) => (
        <span
          key={id}
          className={`activity ${block.activity}`}
          title={`${block.start}–${block.end} ${nameOf(block)}`}
          style={{ left: share(from), width: share(until - from) }}
        >
          <b>{nameOf(block)}</b>
        </span>
      ))}
      {now && <i style={{ left: share(minutesOf(now)) }} />}
    </span>
  );
}

export function Hours(): ReactNode {
  return (
    <div className="hours" aria-hidden="true">
      {['00', '06', '12', '18', '24'].map((hour) => (
        <small key={hour}>{hour}</small>
      ))}
    </div>
  );
}
