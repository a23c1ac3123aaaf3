// A turn waits for the files that it is to answer before its recall, so in a room it holds no floor meanwhile. Its
// `recall` step is due at the deadline, and the end of each file's perception brings that forward.
import { type Instant, iso, SECOND } from '@kith/contracts';
import { type Change, schedule, trace } from './change.ts';
import type { Turn } from './types.ts';
import { keepWaiting, waitIsOver } from './waiting.ts';

/** A turn waits this long for files, and then answers without them. */
export const PERCEPTION_WAIT = 90 * SECOND;

/** Tells whether the turn would wait for a file now. A crisis never does. */
export const mayWaitForFiles = ({ progress }: Turn, now: Instant): boolean =>
  !progress.urgent && now < (progress.filesUntil ?? Infinity);

/** Keeps a turn from its recall. Further files do not move the deadline, so a stream of them cannot starve the turn. */
export function onPerceiving(change: Change, turn: Turn): void {
  if (turn.state === 'waiting' && !waitIsOver(change, turn)) return;
  const { progress } = turn;
  if (progress.filesUntil === undefined) {
    progress.filesUntil = change.at.now + PERCEPTION_WAIT;
    trace(change, turn, 'turn.deferred', { reason: 'perception', until: iso(progress.filesUntil) });
  }
  turn.state = 'waiting';
  schedule(change, turn, 'recall', progress.filesUntil);
}

/** Has a turn that waits for files look at them again. */
export function onPerceived(change: Change, turn: Turn): void {
  if (turn.progress.filesUntil === undefined) return;
  if (turn.state === 'waiting') keepWaiting(change, turn);
  else if (turn.state === 'recalling') schedule(change, turn, 'recall', change.at.now);
}
