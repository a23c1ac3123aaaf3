// The rules from the end of a recall until a draft may be sent.
import { addEffect, type Change, schedule } from './change.ts';
import { bubblesOf, isDrawing } from './media.ts';
import { completeAndOpenNext, dropDraft, planBubbles, redraft, rewrite, startSending, typeNext } from './sending.ts';
import type { TurnInput } from './transition.ts';
import type { Turn } from './types.ts';
import { timeWait } from './waiting.ts';

/** Schedules the turn's `draft` step. The step is parked while the turn waits for an action's call. */
export function toDraft(change: Change, turn: Turn): void {
  turn.progress.filesUntil = undefined;
  if (!mayProceed(change, turn)) return;
  turn.state = 'drafting';
  schedule(change, turn, 'draft', turn.progress.awaits ? null : change.at.now);
}

/** Tells whether the turn may go on. If it was paused or went stale, this ends it, parks it or starts a rewrite instead. */
export function mayProceed(change: Change, turn: Turn): boolean {
  const { paused } = change.at;
  if (paused && turn.progress.sent > 0) completeAndOpenNext(change, turn, 'interrupted');
  else if (paused) {
    dropDraft(turn);
    timeWait(change, turn);
  } else if (turn.progress.stale) rewrite(change, turn);
  else return true;
  return false;
}

export function onActed(
  change: Change,
  turn: Turn,
  { awaits, handedOff }: Extract<TurnInput, { type: 'acted' }>,
): void {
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
export function onReturned(change: Change, turn: Turn, callId: string): void {
  if (turn.progress.awaits === callId) turn.progress.awaits = null;
  if (turn.state !== 'drafting' && turn.state !== 'sending') return;
  Object.assign(turn.progress, { bubbles: [], sendAt: null, leave: null, stateChange: null });
  toDraft(change, turn);
}

export function onDrafted(change: Change, turn: Turn, input: Extract<TurnInput, { type: 'drafted' }>): void {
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
export function onRendered(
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

export function onReviewed(change: Change, turn: Turn, keep: boolean): void {
  if (!keep) redraft(change, turn);
  else if (mayProceed(change, turn)) {
    addEffect(change, turn, { type: 'read' });
    startSending(change, turn);
  }
}
