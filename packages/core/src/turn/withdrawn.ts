import { addEffect, type Change, newTurn, trace } from './change.ts';
import { completeAndOpenNext, dropDraft } from './sending.ts';
import type { Turn } from './types.ts';

function endQueued(change: Change, open: Turn, id: string): void {
  const { now } = change.at;
  const turn: Turn = { ...newTurn(id, now), isOpen: false, state: 'completed', outcome: 'silent', endedAt: now };
  change.turns.push(turn);
  trace(change, turn, 'turn.completed', { outcome: 'silent' });
  addEffect(change, turn, { type: 'complete', outcome: 'silent' });
  open.progress.nextTurnId = null;
}

/** Ends those of the open turn and the one queued behind it that have nothing left to answer. The other goes on. */
export function onWithdrawn(change: Change, open: Turn, turnIds: string[]): void {
  const { nextTurnId, sent } = open.progress;
  if (nextTurnId && turnIds.includes(nextTurnId)) endQueued(change, open, nextTurnId);
  if (!turnIds.includes(open.id)) return;
  // The next turn must not be told what this one was about to say.
  dropDraft(open);
  completeAndOpenNext(change, open, sent > 0 ? 'interrupted' : 'silent');
}
