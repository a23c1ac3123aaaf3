import { iso } from '@kith/contracts';
import { stillFailingSince } from '../retries.ts';
import { addEffect, assignMessage, type Change, newTurn, schedule, trace } from './change.ts';
import { bubblesOf, isDrawing, madeMedia, settleMedia } from './media.ts';
import { isOpener, onOpening } from './opener.ts';
import { onPerceived, onPerceiving } from './perceiving.ts';
import { onRegenerate } from './regenerate.ts';
import {
  completeAndOpenNext,
  completeTurn,
  dropDraft,
  fail,
  MAX_REWRITES,
  openTurn,
  planBubbles,
  redraft,
  rewrite,
  sendBubble,
  startSending,
  typeNext,
} from './sending.ts';
import { noteStage } from './stage.ts';
import type { Progress, Situation, Transition, Turn, TurnInput } from './types.ts';
import { announceDeferral, debounce, keepWaiting, timeWait, waitIsOver } from './waiting.ts';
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

function startTurn(change: Change, id: string, progress: Partial<Progress>): void {
  const turn = openTurn(change, id, progress);
  assignMessage(change, turn);
  timeWait(change, turn);
}

/** Gives a message to the open turn, to a turn queued behind it, or to a new turn that interrupts it. */
function onMessage(change: Change, turn: Turn, { urgent }: { urgent: boolean }): void {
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
function turnBehind(change: Change, { progress }: Turn): Turn {
  const next = { ...newTurn(progress.nextTurnId ?? change.at.newTurnId(), change.at.now), isOpen: false };
  if (!progress.nextTurnId) change.turns.push(next);
  progress.nextTurnId = next.id;
  return next;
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

/** Makes a turn urgent: drops its draft, which does not know of the crisis, and removes all its delays. */
function makeUrgent(change: Change, turn: Turn): void {
  dropDraft(turn);
  Object.assign(turn.progress, { urgent: true, lane: 'live', awaits: null });
  timeWait(change, turn);
}

/** Ends a turn as interrupted to make way for the next one, and gives the texts of its unsent bubbles. */
function interrupt(change: Change, turn: Turn): string[] {
  if (turn.progress.sent === 0) {
    dropDraft(turn);
    addEffect(change, turn, { type: 'read' });
  }
  return completeTurn(change, turn, 'interrupted');
}

/** Makes the persona answer a crisis that a model found, even if its reply has begun or has gone out. */
function onAlarm(change: Change, turn: Turn | null): void {
  if (turn?.progress.urgent) return;
  if (turn && turn.progress.sent === 0 && !turn.progress.nextTurnId && !isOpener(turn)) {
    makeUrgent(change, turn);
    return;
  }
  if (turn) interrupt(change, turn);
  timeWait(change, openTurn(change, turn?.progress.nextTurnId ?? change.at.newTurnId(), { urgent: true }));
}

/** Takes a message from a flooding sender. A flood causes at most one rewrite, since the turn is urgent from then on. */
function onFlood(change: Change, turn: Turn | null): void {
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

function onInterjection(change: Change, turn: Turn): void {
  if (turn.progress.sent > 0) completeAndOpenNext(change, turn, 'interrupted');
  else if (turn.state !== 'waiting') redraft(change, turn);
}

function onDismiss(change: Change, turn: Turn): void {
  completeTurn(change, turn, 'interrupted');
  if (turn.progress.nextTurnId) completeTurn(change, openTurn(change, turn.progress.nextTurnId), 'interrupted');
}

function onRetry(change: Change, { turn: failed, lane = 'live' }: Extract<TurnInput, { type: 'retry' }>): void {
  const { urgent, opening, acts, redo } = failed.progress;
  const turn = openTurn(change, failed.id, { urgent, opening, acts, redo, lane });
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

/** Schedules the turn's `draft` step. The step is parked while the turn waits for an action's call. */
function toDraft(change: Change, turn: Turn): void {
  turn.progress.filesUntil = undefined;
  if (!mayProceed(change, turn)) return;
  turn.state = 'drafting';
  schedule(change, turn, 'draft', turn.progress.awaits ? null : change.at.now);
}

/** Tells whether the turn may go on. If it was paused or went stale, this ends it, parks it or starts a rewrite instead. */
function mayProceed(change: Change, turn: Turn): boolean {
  const { paused } = change.at;
  if (paused && turn.progress.sent > 0) completeAndOpenNext(change, turn, 'interrupted');
  else if (paused) {
    dropDraft(turn);
    timeWait(change, turn);
  } else if (turn.progress.stale) rewrite(change, turn);
  else return true;
  return false;
}

function onActed(change: Change, turn: Turn, { awaits, handedOff }: Extract<TurnInput, { type: 'acted' }>): void {
  const { progress } = turn;
  Object.assign(progress, {
    acts: progress.acts + 1,
    awaits,
    modelFailingSince: null,
  });
  progress.handedOff ||= handedOff;
  toDraft(change, turn);
}

/** Takes the end of an action's call. A draft that was written before the call ended is written again. */
function onReturned(change: Change, turn: Turn, callId: string): void {
  if (turn.progress.awaits === callId) turn.progress.awaits = null;
  if (turn.state !== 'drafting' && turn.state !== 'sending') return;
  Object.assign(turn.progress, { bubbles: [], sendAt: null, leave: null, stateChange: null });
  toDraft(change, turn);
}

function onDrafted(change: Change, turn: Turn, input: Extract<TurnInput, { type: 'drafted' }>): void {
  turn.progress.modelFailingSince = null;
  turn.progress.urgent ||= input.urgent ?? false;
  turn.progress.leave = input.leave ?? null;
  turn.progress.stateChange = input.stateChange ?? null;
  turn.progress.variant = input.variant ?? null;
  turn.progress.reports = input.reports ?? [];
  turn.progress.reaction = input.reaction;
  planBubbles(turn, bubblesOf(change, turn, input.texts, input.media ?? {}), input.tookMs);
  if (mayProceed(change, turn)) startSending(change, turn);
}

/**
 * Gives a draft its files. A voice note that has none goes as texts. A picture that has none drops the draft, whose texts
 * may speak of it.
 */
function onRendered(
  change: Change,
  turn: Turn,
  { made, tookMs, inRoom }: Extract<TurnInput, { type: 'rendered' }>,
): void {
  const { progress } = turn;
  const leftFloor = inRoom && isDrawing(turn);
  const bubbles = progress.bubbles.flatMap((bubble) => {
    if (!bubble.media || bubble.media.file) return bubble;
    const media = made.find(({ kind }) => kind === bubble.media?.kind) ?? bubble.media;
    return media.kind === 'voice' && !media.file ? bubblesOf(change, turn, media.texts, {}) : { ...bubble, media };
  });
  planBubbles(turn, bubbles, tookMs);
  if (bubbles.some(({ media }) => media && !media.file)) {
    Object.assign(progress, { noPicture: true, bubbles: [], leave: null, stateChange: null });
    toDraft(change, turn);
  } else if (leftFloor) {
    progress.awaitsFloor = true;
    toDraft(change, turn);
  } else if (mayProceed(change, turn)) typeNext(change, turn);
}

function onReviewed(change: Change, turn: Turn, keep: boolean): void {
  if (!keep) redraft(change, turn);
  else if (mayProceed(change, turn)) {
    addEffect(change, turn, { type: 'read' });
    startSending(change, turn);
  }
}
