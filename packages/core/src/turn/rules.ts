import { iso } from '@kith/contracts';
import { stillFailingSince } from '../retries.ts';
import { interrupt, onAlarm, onFlood, onMessage, startTurn, turnBehind } from './arrival.ts';
import { addEffect, type Change, schedule, trace } from './change.ts';
import { mayProceed, onActed, onDrafted, onRendered, onReturned, onReviewed, toDraft } from './drafting.ts';
import { madeMedia, settleMedia } from './media.ts';
import { isOpener, onOpening } from './opener.ts';
import { onPerceived, onPerceiving } from './perceiving.ts';
import { onRegenerate } from './regenerate.ts';
import { completeAndOpenNext, completeTurn, dropDraft, fail, openTurn, redraft, sendBubble } from './sending.ts';
import { noteStage } from './stage.ts';
import type { Situation, Transition, TurnInput } from './transition.ts';
import type { Turn } from './types.ts';
import { announceDeferral, keepWaiting, timeWait, waitIsOver } from './waiting.ts';
import { onWithdrawn } from './withdrawn.ts';

/** Works out what `input` does to a conversation whose open turn is `open`. Every rule of a turn starts here. */
export function advance(open: Turn | null, input: TurnInput, at: Situation): Transition {
  const turn = open && { ...open, progress: { ...open.progress } };
  const change: Change = { at, open: turn, turns: turn ? [turn] : [], arrival: null, effects: [], step: 'same' };
  // An opener is dropped at a pause or a spent budget, since its hour and its reason would have passed by the end of
  // it. A story's beat waits for the budget, since it would only be tried again.
  const lapses =
    turn &&
    isOpener(turn) &&
    turn.progress.sent === 0 &&
    input.type !== 'message' &&
    (at.paused || (input.type === 'overBudget' && !turn.progress.opening?.scripted?.runId));
  if (input.type === 'opening') onOpening(change, input.turn, input.refusal);
  else if (input.type === 'alarm') onAlarm(change, turn);
  else if (input.type === 'flood') onFlood(change, turn);
  else if (turn && lapses) interrupt(change, turn);
  else if (turn) applyToOpen(change, turn, input);
  else if (input.type === 'message') startTurn(change, at.newTurnId(), { urgent: input.urgent });
  else if (input.type === 'retry') onRetry(change, input);
  else if (input.type === 'regenerate') onRegenerate(change, input);
  if (open && turn)
    settleMedia(change, turn, [...madeMedia(open), ...(input.type === 'rendered' ? input.made : [])], input);
  noteStage(open, change.open, at.now);
  const { at: _at, ...transition } = change;
  return transition;
}

function applyToOpen(change: Change, turn: Turn, input: TurnInput): void {
  if (input.type === 'message') onMessage(change, turn, input);
  else if (input.type === 'interjection') onInterjection(change, turn);
  else if (input.type === 'dismiss') onDismiss(change, turn);
  else if (input.type === 'withdrawn') onWithdrawn(change, turn, input.turnIds);
  else if (input.type === 'narrow') onNarrow(change, turn);
  else if (input.type === 'newPayer') onNewPayer(change, turn, input.paidFor);
  else if (input.type === 'wake') onWake(change, turn);
  else if (input.type === 'perceiving') onPerceiving(change, turn);
  else if (input.type === 'perceived') onPerceived(change, turn);
  else if (input.type === 'recalled' || input.type === 'skipped') toDraft(change, turn);
  else if (input.type === 'acted') onActed(change, turn, input);
  else if (input.type === 'returned') onReturned(change, turn, input.callId);
  else if (input.type === 'drafted') onDrafted(change, turn, input);
  else if (input.type === 'rendered') onRendered(change, turn, input);
  else if (input.type === 'reviewed') onReviewed(change, turn, input.keep);
  else if (input.type === 'defer') onDefer(change, turn, input);
  else if (input.type === 'overBudget') onOverBudget(change, turn, input);
  else if (input.type === 'fail') fail(change, turn, input.code, input.detail);
  else if (input.type === 'send' && mayProceed(change, turn)) sendBubble(change, turn);
}

function onNarrow(change: Change, turn: Turn): void {
  trace(change, turn, 'turn.narrowed', { othersGoTo: turnBehind(change, turn).id });
  redraft(change, turn);
}

/** Runs the turn's `recall` step again at once, since that then has the new payer's tier in view. */
function onNewPayer(change: Change, turn: Turn, paidFor: string): void {
  Object.assign(turn.progress, { paidFor, overBudgetUntil: null });
  schedule(change, turn, 'recall', change.at.now);
}

function onInterjection(change: Change, turn: Turn): void {
  if (turn.progress.sent > 0) completeAndOpenNext(change, turn, 'interrupted');
  else if (turn.state !== 'waiting') redraft(change, turn);
}

function onDismiss(change: Change, turn: Turn): void {
  completeTurn(change, turn, 'interrupted');
  if (turn.progress.nextTurnId) completeTurn(change, openTurn(change, turn.progress.nextTurnId), 'interrupted');
}

function onRetry(change: Change, { turn: failed, lane = 'live' }: Extract<TurnInput, { type: 'retry' }>): void {
  const { urgent, opening, triggerId, acts, redo } = failed.progress;
  const turn = openTurn(change, failed.id, { urgent, opening, triggerId, acts, redo, lane });
  Object.assign(turn, { createdAt: failed.createdAt, trigger: failed.trigger });
  trace(change, turn, 'turn.retried');
  timeWait(change, turn, change.at.now);
}

function onWake(change: Change, turn: Turn): void {
  if (turn.state !== 'waiting' || !waitIsOver(change, turn)) return;
  const { progress } = turn;
  turn.state = 'recalling';
  progress.overBudgetUntil = null;
  progress.modelFailingSince = stillFailingSince(progress.modelFailingSince, progress.notBefore, change.at.now);
  addEffect(change, turn, { type: 'read' });
}

function onDefer(change: Change, turn: Turn, input: Extract<TurnInput, { type: 'defer' }>): void {
  const { progress } = turn;
  dropDraft(turn);
  progress.notBefore = input.until;
  progress.modelFailingSince ??= change.at.now;
  trace(change, turn, 'turn.deferred', { reason: input.reason, until: iso(input.until) });
  announceDeferral(change, turn, input.reason, input.until, input.reason);
  keepWaiting(change, turn);
}

function onOverBudget(
  change: Change,
  turn: Turn,
  { until, recheckAt }: Extract<TurnInput, { type: 'overBudget' }>,
): void {
  dropDraft(turn);
  if (turn.progress.overBudgetUntil !== until)
    trace(change, turn, 'turn.deferred', { reason: 'budget', until: iso(until) });
  Object.assign(turn.progress, { overBudgetUntil: until, modelFailingSince: null, lane: 'background' });
  turn.progress.filesUntil = undefined;
  announceDeferral(change, turn, 'budget', until, `budget ${until}`);
  turn.state = 'waiting';
  schedule(change, turn, 'recall', recheckAt);
}
