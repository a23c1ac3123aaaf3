import { type Change, trace } from './change.ts';
import { openTurn } from './sending.ts';
import type { TurnInput } from './transition.ts';
import { timeWait } from './waiting.ts';

/** Opens a turn in place of a completed one, for the same reason and with no wait. The caller gives it the messages. */
export function onRegenerate(change: Change, input: Extract<TurnInput, { type: 'regenerate' }>): void {
  const { turn: old, texts, instruction } = input;
  const { urgent, opening, triggerId, acts, redo } = old.progress;
  const hasActed = acts > 0 || redo?.hasActed === true;
  const turn = openTurn(change, change.at.newTurnId(), {
    urgent,
    opening,
    triggerId,
    redo: { texts, instruction, hasActed },
  });
  turn.trigger = old.trigger;
  trace(change, turn, 'turn.regenerating', { replaces: old.id, instruction });
  timeWait(change, turn);
}
