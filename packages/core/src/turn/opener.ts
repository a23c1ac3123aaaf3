import type { Trigger } from '@kith/contracts';
import { addEffect, type Change, newTurn, schedule, trace } from './change.ts';
import { completeTurn, openTurn } from './sending.ts';
import type { Opening, Progress, Turn } from './types.ts';
import { timeWait } from './waiting.ts';

/** Tells whether an operator asked for the turn in a room. */
export const isRequested = ({ progress: { opening } }: Turn): boolean => opening?.requestSeq !== undefined;

/**
 * Tells whether the persona started the turn unasked, and owes the user nothing. Such a turn gives way to any message,
 * pause or spent budget.
 */
export function isOpener(turn: Turn): boolean {
  const { opening } = turn.progress;
  return opening !== null && !opening.isReport && !opening.hasAdopted && !isRequested(turn);
}

/** Tells whether a requested turn may take the place of this open one, which has then yet to write anything. */
export function givesWay(open: Turn): boolean {
  const { urgent, handedOff, redo } = open.progress;
  return open.state === 'waiting' && !urgent && !handedOff && !redo && !isRequested(open);
}

/** A turn that the persona will start. Until it falls due it is not open, so it keeps no message waiting. */
export function plannedTurn(id: string, trigger: Trigger, opening: Opening, now: number, dueAt: number | null): Turn {
  const turn = newTurn(id, now);
  const triggerId = opening.scripted?.triggerId;
  const progress = { ...turn.progress, opening, readyAt: dueAt, ...(triggerId && { triggerId }) };
  return { ...turn, trigger, isOpen: false, progress };
}

function endUnopened(change: Change, planned: Turn, why: string): void {
  const turn: Turn = {
    ...planned,
    state: 'completed',
    outcome: 'silent',
    endedAt: change.at.now,
    progress: { ...planned.progress, opening: null },
  };
  change.turns.push(turn);
  trace(change, turn, 'turn.completed', { outcome: 'silent', why });
  addEffect(change, turn, { type: 'complete', outcome: 'silent' });
}

/** Merges a planned report into the open turn, which stops waiting and makes the report itself. */
function mergeReport(change: Change, planned: Turn, open: Turn): void {
  if (!isRequested(open))
    open.progress.opening = { reason: open.progress.opening?.reason ?? null, anyHour: true, isReport: true };
  endUnopened(change, planned, `The turn ${open.id} says it.`);
  timeWait(change, open);
}

/** Ends a waiting turn, and gives its lines and its count of rewrites to a requested turn. */
function takeOver(change: Change, planned: Turn, open: Turn): Partial<Progress> {
  const { nextTurnId, rewrites, unsent } = open.progress;
  addEffect(change, planned, { type: 'takeOver', from: open.id });
  trace(change, open, 'turn.replaced', { by: planned.id });
  completeTurn(change, open, 'interrupted');
  return { nextTurnId, rewrites, unsent };
}

function whyNotOpen({ open, at }: Change, planned: Turn): string | null {
  if (!isOpener(planned)) return null;
  return open ? 'The user is writing.' : at.paused ? 'The conversation is paused.' : null;
}

/**
 * Opens a planned turn, or drops it: a persona does not write first into a chat that is under way or paused. The caller
 * must not pass a report while the open turn is past its wait, since that turn's draft would not include it. Nor
 * may it pass a requested turn unless the open one `givesWay`.
 */
export function onOpening(change: Change, planned: Turn, refusal: string | null): void {
  const why = refusal ?? whyNotOpen(change, planned);
  if (why) {
    endUnopened(change, planned, why);
    return;
  }
  const { opening, lane, triggerId } = planned.progress;
  if (change.open && !isRequested(planned)) {
    mergeReport(change, planned, change.open);
    return;
  }
  const inherited = change.open && takeOver(change, planned, change.open);
  const turn = openTurn(change, planned.id, {
    ...inherited,
    opening,
    lane,
    triggerId,
    readyAt: change.at.now,
  });
  Object.assign(turn, { trigger: planned.trigger, createdAt: planned.createdAt });
  // A trace is public, and calls `isReport` "owed".
  const { isReport, requestSeq: _, scripted: __, ...traced } = opening ?? {};
  trace(change, turn, 'turn.opened', { ...traced, ...(isReport && { owed: true }) });
  schedule(change, turn, 'recall', change.at.now);
}
