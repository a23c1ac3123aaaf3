import type { Trigger } from '@kith/contracts';
import { type Change, emit, newTurn, schedule, trace } from './change.ts';
import { openTurn } from './sending.ts';
import type { Opening, Turn } from './types.ts';

/** A turn that the persona will start. Until it falls due it is not open, so it keeps no message waiting. */
export function plannedTurn(id: string, trigger: Trigger, opening: Opening, now: number, dueAt: number): Turn {
  const turn = newTurn(id, now);
  return { ...turn, trigger, isOpen: false, progress: { ...turn.progress, opening, readyAt: dueAt } };
}

function drop(change: Change, planned: Turn, why: string): void {
  const turn: Turn = {
    ...planned,
    state: 'completed',
    outcome: 'silent',
    endedAt: change.at.now,
    progress: { ...planned.progress, opening: null },
  };
  change.turns.push(turn);
  trace(change, turn, 'turn.completed', { outcome: 'silent', why });
  emit(change, turn, { type: 'complete', outcome: 'silent' });
}

/** Opens a planned turn, or drops it: a persona does not write first into a chat that is under way or paused. */
export function onOpening(change: Change, planned: Turn, refusal: string | null): void {
  const why =
    refusal ?? (change.open ? 'The user is writing.' : change.at.paused ? 'The conversation is paused.' : null);
  if (why) {
    drop(change, planned, why);
    return;
  }
  const { opening, lane } = planned.progress;
  const turn = openTurn(change, planned.id, { opening, lane, readyAt: change.at.now });
  Object.assign(turn, { trigger: planned.trigger, createdAt: planned.createdAt });
  trace(change, turn, 'turn.opened', { ...opening });
  schedule(change, turn, 'recall', change.at.now);
}
