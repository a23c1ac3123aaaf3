// Decides whom a call in a room is made for. A model is never asked, since any user can steer it.
import { isRequested, type Turn } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { applyToTurn } from '../transition/apply.ts';
import type { TurnContext } from './offers.ts';

type Seen = Pick<TurnContext, 'turn' | 'pending'>;

/** Lists the users whose lines a turn in a room answers, in the order of their first lines. */
const writersIn = ({ pending }: Seen): string[] => [...new Set(pending.flatMap(({ userId }) => userId ?? []))];

/**
 * Gives the newest line of the one user whom a call would be for. There is none if the turn answers several users or
 * none, or if an operator's instruction may be the call's cause.
 */
export function askingLine(seen: Seen): store.Unsettled | undefined {
  const isClear = writersIn(seen).length === 1 && !isRequested(seen.turn);
  return isClear ? seen.pending.findLast(({ userId }) => userId !== null) : undefined;
}

/** Tells whether the turn answers users, and a call could not be put down to one of them. */
export const isAmbiguous = (seen: Seen): boolean => writersIn(seen).length > 0 && !askingLine(seen);

/**
 * Leaves the turn with one user's lines, and has it draft again. The others' lines go to the turn behind it. The first to
 * have written stays, unless another already pays for the turn. A requested turn keeps no user's lines.
 */
export async function narrowToOneUser(locked: LockedConversation, seen: Seen): Promise<void> {
  const { turn } = seen;
  const writers = writersIn(seen);
  const payer = turn.progress.paidFor && writers.find((id) => id === locked.user.id);
  const kept = isRequested(turn) ? null : payer || (writers[0] ?? null);
  await applyToTurn(locked, { type: 'narrow' });
  await store.moveCuesOfOthers(locked.tx, turn.id, locked.turn?.progress.nextTurnId as string, kept);
  locked.unsettled = undefined;
}

/** Tells whether the user has written a line that waits behind the turn. Another user's line changes nothing. */
export async function hasWrittenAgain(locked: LockedConversation, turn: Turn, userId: string | null): Promise<boolean> {
  const { nextTurnId } = turn.progress;
  if (!nextTurnId || !locked.room) return nextTurnId !== null;
  return (await store.cuesOfTurn(locked.tx, nextTurnId)).some((cue) => cue.hop === 0 && cue.userId === userId);
}
