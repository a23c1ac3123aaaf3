import type { Block } from '@kith/contracts';
import type { ReactNode } from 'react';
import { spelled } from '../ui/wording.ts';
import { DAY_MINUTES, minutesOf, spansOf } from './spans.ts';

const share = (minutes: number): string => `${(100 * minutes) / DAY_MINUTES}%`;

export const nameOf = ({ title, activity }: Block): string => title || spelled(activity);

interface DayBarProps {
  blocks: Block[];
  before: Block[];
  /** The blocks from the persona's calendar. */
  events?: Block[] | undefined;
  /** The persona's time of day, if this is its today. */
  now?: string | undefined;
}

export function DayBar({ blocks, before, events, now }: DayBarProps): ReactNode {
  return (
    <span className="day-bar" aria-hidden="true">
      {spansOf(blocks, before, events).map(({ block, from, until }) => (
        <span
          key={from}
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
