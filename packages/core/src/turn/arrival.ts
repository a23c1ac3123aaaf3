// The rules for which turn takes a message, and for what a crisis does to it.
import { addEffect, assignMessage, type Change, newTurn, trace } from './change.ts';
import { isOpener } from './opener.ts';
import { completeTurn, dropDraft, MAX_REWRITES, openTurn, rewrite } from './sending.ts';
import type { Progress, Turn } from './types.ts';
import { debounce, timeWait } from './waiting.ts';

export function startTurn(change: Change, id: string, progress: Partial<Progress>): void {
  const turn = openTurn(change, id, progress);
  assignMessage(change, turn);
  timeWait(change, turn);
}

/** Gives a message to the open turn, to a turn queued behind it, or to a new turn that interrupts it. */
export function onMessage(change: Change, turn: Turn, { urgent }: { urgent: boolean }): void {
  const { progress } = turn;
  const outOfRewrites = turn.state !== 'waiting' && progress.rewrites >= MAX_REWRITES;
  if (progress.sent > 0 || isOpener(turn) || (urgent && progress.nextTurnId)) {
    const unsent = interrupt(change, turn);
    startTurn(change, progress.nextTurnId ?? change.at.newTurnId(), { urgent, unsent });
  } else if (!urgent && (outOfRewrites || progress.nextTurnId)) assignMessage(change, turnBehind(change, turn));
  else join(change, turn, { urgent });
}

function join(change: Change, turn: Turn, { urgent }: { urgent: boolean }): void {
  assignMessage(change, turn);
  if (urgent) makeUrgent(change, turn);
  else if (turn.state === 'waiting') debounce(change, turn);
  else markStale(change, turn);
}

function markStale(change: Change, turn: Turn): void {
  turn.progress.stale = true;
  // A recall or a model call under way runs to its end, so a burst during it costs one rewrite.
  if (turn.state === 'sending') rewrite(change, turn);
}

/** Gives the turn that waits behind this one, which is made if there is none. */
export function turnBehind(change: Change, { progress }: Turn): Turn {
  const next = { ...newTurn(progress.nextTurnId ?? change.at.newTurnId(), change.at.now), isOpen: false };
  if (!progress.nextTurnId) change.turns.push(next);
  progress.nextTurnId = next.id;
  return next;
}

/** Makes a turn urgent: drops its draft, which does not know of the crisis, and removes all its delays. */
function makeUrgent(change: Change, turn: Turn): void {
  dropDraft(turn);
  Object.assign(turn.progress, { urgent: true, lane: 'live', awaits: null });
  timeWait(change, turn);
}

/** Ends a turn as interrupted to make way for the next one, and gives the texts of its unsent bubbles. */
export function interrupt(change: Change, turn: Turn): string[] {
  if (turn.progress.sent === 0) {
    dropDraft(turn);
    addEffect(change, turn, { type: 'read' });
  }
  return completeTurn(change, turn, 'interrupted');
}

/** Makes the persona answer a crisis that a model found, even if its reply has begun or has gone out. */
export function onAlarm(change: Change, turn: Turn | null): void {
  if (turn?.progress.urgent) return;
  if (turn && turn.progress.sent === 0 && !turn.progress.nextTurnId && !isOpener(turn)) {
    makeUrgent(change, turn);
    return;
  }
  if (turn) interrupt(change, turn);
  timeWait(change, openTurn(change, turn?.progress.nextTurnId ?? change.at.newTurnId(), { urgent: true }));
}

/** Takes a message from a flooding sender. A flood causes at most one rewrite, since the turn is urgent from then on. */
export function onFlood(change: Change, turn: Turn | null): void {
  if (turn && (!turn.progress.urgent || turn.state === 'waiting')) onMessage(change, turn, { urgent: true });
  else leaveUnanswered(change);
}

/** Gives the message a turn that ends at once. The open turn, if there is one, goes on undisturbed. */
function leaveUnanswered(change: Change): void {
  const { now, newTurnId } = change.at;
  const detail = 'The sender is over its rate limit, so this message got a helpline and no reply.';
  const turn = newTurn(newTurnId(), now);
  Object.assign(turn, { isOpen: false, state: 'completed', outcome: 'silent', endedAt: now });
  Object.assign(turn, { code: 'rate_limited', detail });
  change.turns.push(turn);
  assignMessage(change, turn);
  trace(change, turn, 'turn.completed', { outcome: 'silent', why: detail });
  addEffect(change, turn, { type: 'complete', outcome: 'silent' });
}
