// A change of a line restarts every draft in its room, since none may keep the old text. So that one user cannot keep a
// room unanswered that way, further changes wait until the reply has begun.
import { KithError } from '@kith/contracts';
import type { Turn } from '@kith/core';
import type { LockedConversation } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import { dropDraft } from '../memory/stale.ts';

const MOST_RESTARTS = 3;
const RETRY_AFTER_SECONDS = 5;

const wouldRestart = (turn: Turn | null): turn is Turn =>
  turn !== null && turn.state !== 'waiting' && turn.progress.sent === 0;

/** Drops a seat's draft, and counts that if its turn has to start again. */
export async function restartDraft(seat: LockedConversation): Promise<void> {
  const restarts = wouldRestart(seat.turn) ? (seat.turn.progress.restarts ?? 0) + 1 : undefined;
  await dropDraft(seat);
  if (restarts && seat.turn) seat.turn.progress.restarts = restarts;
}

/** Refuses a change in a room if it would restart a turn that changes have restarted too often. */
export async function checkRestarts(locked: LockedConversation): Promise<void> {
  const seats = locked.room ? await everySeat(locked) : [];
  if (seats.some(({ turn }) => wouldRestart(turn) && (turn.progress.restarts ?? 0) >= MOST_RESTARTS))
    throw new KithError(
      'rate_limited',
      `Edits and deletions have restarted a reply in this room ${MOST_RESTARTS} times. Send it again in ${RETRY_AFTER_SECONDS} s.`,
      { retryAfterSeconds: RETRY_AFTER_SECONDS },
    );
}
