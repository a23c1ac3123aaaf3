import * as store from '@kith/store';
import type { LockedConversation } from './lock.ts';

/** An entry for a turn's trace, which gets its time when it is added. */
export type Note = Omit<store.TraceEntry, 'at'>;

/** Adds to the trace of any turn of the conversation, with no transition. */
export function addToTrace({ tx, now, turn, changedTurns }: LockedConversation, turnId: string, note: Note): void {
  const entry = { ...note, at: now };
  if (turn?.id === turnId && !changedTurns.has(turnId))
    changedTurns.set(turnId, { turn, trace: [], recalled: undefined });
  const changed = changedTurns.get(turnId);
  if (changed) changed.trace.push(entry);
  else tx.defer(store.appendLateTrace(tx, turnId, [entry]));
}
