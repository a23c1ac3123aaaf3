import { type Metadata, MINUTE, type Outcome } from '@kith/contracts';
import type { Override } from '../availability.ts';
import { typingDelayMs } from '../timing.ts';
import { addEffect, type Change, newTurn, schedule, trace } from './change.ts';
import { unmadeMedia } from './media.ts';
import type { Bubble, Leave, Progress, Turn } from './types.ts';
import { debounce, keepWaiting, timeWait } from './waiting.ts';

/** After this many rewrites a draft goes out as it is, and newer messages get the next turn. */
export const MAX_REWRITES = 2;

/**
 * Typing ends on a multiple of this many milliseconds, too few to notice. A fleet's bubbles then fall due together, and
 * share transactions.
 */
const TYPING_STEP_MS = 100;

export function openTurn(change: Change, id: string, progress: Partial<Progress> = {}): Turn {
  const turn = newTurn(id, change.at.now);
  Object.assign(turn.progress, progress);
  change.open = turn;
  change.turns.push(turn);
  addEffect(change, turn, { type: 'adopt' });
  return turn;
}

function close(change: Change, turn: Turn): void {
  Object.assign(turn, { isOpen: false, endedAt: change.at.now });
  Object.assign(turn.progress, { bubbles: [], unsent: [], sendAt: null, stateChange: null });
  if (turn.progress.redo) turn.progress.redo = { ...turn.progress.redo, texts: [] };
  Object.assign(turn.progress, { answered: undefined, reaction: undefined });
  if (turn.progress.handedOff) change.at = { ...change.at, paused: true };
  change.open = null;
  change.step = null;
}

/** Completes the turn, and gives the texts of its unsent bubbles. The caller opens whatever turn comes next. */
export function completeTurn(change: Change, turn: Turn, outcome: Outcome): string[] {
  const unsent = turn.progress.bubbles.slice(turn.progress.sent).map((bubble) => bubble.text);
  trace(change, turn, 'turn.completed', { outcome, sent: turn.progress.sent, cancelled: unsent.length });
  addEffect(change, turn, { type: 'complete', outcome });
  Object.assign(turn, { state: 'completed', outcome });
  close(change, turn);
  return unsent;
}

function openQueued(change: Change, { progress, state }: Turn, unsent: string[]): void {
  const urgent = progress.urgent && state === 'failed';
  if (progress.nextTurnId) timeWait(change, openTurn(change, progress.nextTurnId, { unsent, urgent }));
}

/** Starts the leave that the persona announced. It also goes into `change.at`, so that the next turn is timed by it. */
function startLeave(change: Change, turn: Turn, { mode, reason, ms }: Leave): void {
  const { now, life } = change.at;
  // The store gives the row its id and conversation. Until then, these stand-ins rank it as this chat's newest override.
  const override: Override = {
    id: Number.MAX_SAFE_INTEGER,
    conversationId: 'this',
    source: 'tool',
    mode,
    reason,
    startsAt: now,
    endsAt: now + ms,
  };
  change.at = { ...change.at, life: { ...life, overrides: [...life.overrides, override] } };
  trace(change, turn, 'persona.availability.refreshed', { mode, reason, minutes: ms / MINUTE });
  addEffect(change, turn, { type: 'leave', override });
}

export function completeAndOpenNext(change: Change, turn: Turn, outcome: Outcome): void {
  const { leave, urgent } = turn.progress;
  if (leave && !urgent && outcome !== 'interrupted') startLeave(change, turn, leave);
  openQueued(change, turn, completeTurn(change, turn, outcome));
}

export function fail(change: Change, turn: Turn, code: string, detail: string): void {
  trace(change, turn, 'turn.failed', { code, detail });
  addEffect(change, turn, { type: 'fail', code, detail });
  Object.assign(turn, { state: 'failed', code, detail });
  close(change, turn);
  openQueued(change, turn, []);
}

export function dropDraft(turn: Turn): void {
  Object.assign(turn.progress, { stale: false, bubbles: [], sendAt: null, leave: null, stateChange: null });
}

/** Drops the draft and sends the turn back to waiting, for a new recall and a new draft. */
export function redraft(change: Change, turn: Turn): void {
  dropDraft(turn);
  turn.progress.readyAt = change.at.now;
  keepWaiting(change, turn);
  debounce(change, turn);
}

/** Has the `rewrite` model review a stale draft. Without that model, or without a draft, the turn is drafted again. */
export function rewrite(change: Change, turn: Turn): void {
  const { progress } = turn;
  const review = change.at.canReview && progress.bubbles.length > 0;
  progress.rewrites += 1;
  progress.awaitsFloor = undefined;
  trace(change, turn, 'turn.stale', { rewrites: progress.rewrites, next: review ? 'review' : 'redraft' });
  if (review) {
    progress.stale = false;
    turn.state = 'drafting';
    schedule(change, turn, 'draft', change.at.now);
  } else redraft(change, turn);
}

/** Sets a draft's bubbles. The first one's typing time is shortened by the time that the model took. */
export function planBubbles(turn: Turn, bubbles: Bubble[], tookMs: number): void {
  turn.progress.awaitsFloor = undefined;
  turn.progress.bubbles = bubbles.map((bubble, index) =>
    index === 0 ? { ...bubble, typingMs: Math.max(0, bubble.typingMs - tookMs) } : bubble,
  );
}

/** Starts on a draft that may go out: has the files of its media made, or else types its first bubble. */
export function startSending(change: Change, turn: Turn): void {
  if (unmadeMedia(turn).length > 0) schedule(change, turn, 'render', change.at.now);
  else typeNext(change, turn);
}

/**
 * Makes the draft's change of the state, once. It does not wait for the last bubble, since an interrupted reply settles
 * its messages too, and no later draft would count them.
 */
function changeState(change: Change, turn: Turn): void {
  const { stateChange } = turn.progress;
  if (!stateChange) return;
  addEffect(change, turn, { type: 'changeState', change: stateChange });
  const { given, previous, stored } = stateChange;
  const pick = (values: Metadata): Metadata =>
    Object.fromEntries(Object.keys(given ?? {}).map((name) => [name, values[name] ?? null]));
  Object.assign(turn.progress, { stateChange: null, changedState: { before: pick(previous), after: pick(stored) } });
}

/** Waits as long as typing the emoji would take, and shows no typing. It is for a reaction with no bubble beside it. */
function pauseToReact(change: Change, turn: Turn, emoji: string): void {
  const { now, pace, speed, random } = change.at;
  turn.state = 'sending';
  turn.progress.sendAt = now + typingDelayMs(emoji, { pace, speed }, random);
  schedule(change, turn, 'send', turn.progress.sendAt);
}

/** Starts typing the next bubble, or completes the turn if there is none. */
export function typeNext(change: Change, turn: Turn): void {
  const { progress } = turn;
  const bubble = progress.bubbles[progress.sent];
  if (!bubble && progress.reaction) {
    pauseToReact(change, turn, progress.reaction);
    return;
  }
  if (!bubble || progress.sent > 0) changeState(change, turn);
  if (!bubble) {
    completeAndOpenNext(change, turn, progress.sent > 0 ? 'replied' : 'silent');
    return;
  }
  turn.state = 'sending';
  const { now } = change.at;
  progress.sendAt = bubble.typingMs === 0 ? now : Math.ceil((now + bubble.typingMs) / TYPING_STEP_MS) * TYPING_STEP_MS;
  const recording = bubble.media?.kind === 'voice' && ({ recording: true } as const);
  addEffect(change, turn, { type: 'typing', durationMs: progress.sendAt - now, ...recording });
  schedule(change, turn, 'send', progress.sendAt);
}

export function sendBubble(change: Change, turn: Turn): void {
  const { progress } = turn;
  const bubble = progress.bubbles[progress.sent];
  const answered = progress.sent === 0 ? progress.answered : undefined;
  if (progress.reaction) {
    addEffect(change, turn, { type: 'react', emoji: progress.reaction, answered });
    trace(change, turn, 'turn.reacted', { emoji: progress.reaction });
    progress.reaction = undefined;
  }
  if (bubble) {
    const { text, media } = bubble;
    addEffect(change, turn, { type: 'say', text, first: progress.sent === 0, answered, ...(media && { media }) });
    const lateMs = change.at.now - (progress.sendAt ?? change.at.now);
    trace(change, turn, 'turn.bubble.sent', { index: progress.sent, typingMs: bubble.typingMs, lateMs });
    progress.sent += 1;
    change.at = { ...change.at, lastReplyAt: change.at.now };
  }
  typeNext(change, turn);
}
