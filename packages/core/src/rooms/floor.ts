// One persona writes at a time. A turn needs the floor only from its draft to its last bubble, so one that waits for
// anything else, such as its persona's morning, an action or a drawing, holds nobody up.
import { type Instant, MINUTE } from '@kith/contracts';
import { isDrawing } from '../turn/media.ts';
import type { Turn } from '../turn/types.ts';

export interface Floor {
  /** The seats that need the floor, in order. The first one has it. */
  line: string[];
  /** When the replies of the last minute began, oldest first. */
  replyTimes: Instant[];
}

/** Gives the line once a seat's open turn is `turn`. An urgent turn never queues, and speaks at once. */
export function lineAfter(line: string[], seatId: string, turn: Turn | null): string[] {
  const isWriting =
    (turn?.state === 'drafting' || turn?.state === 'sending') && turn.progress.awaits === null && !isDrawing(turn);
  if (!line.includes(seatId)) return isWriting && !turn.progress.urgent ? [...line, seatId] : line;
  return isWriting ? line : line.filter((other) => other !== seatId);
}

export const withReplyAt = (replyTimes: Instant[], now: Instant): Instant[] => [
  ...replyTimes.filter((at) => at > now - MINUTE),
  now,
];

/** Gives the earliest time at which one more reply keeps every minute within the cap. */
export function nextReplyAt(replyTimes: Instant[], perMinute: number, now: Instant): Instant {
  return Math.max(now, (replyTimes.at(-perMinute) ?? -Infinity) + MINUTE);
}
