// What a turn does to the line that its draft answers: it may quote that line, and react to it.
import type { Turn } from '@kith/core';
import type * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { setReaction } from '../conversation/reactions.ts';

type Placed = Pick<store.HistoryLine, 'seq'>;

/** Notes the newest line that a new draft answers. `history` is what the draft read of the chat. */
export function noteAnswered({ progress }: Turn, pending: store.HistoryLine[], history: Placed[]): void {
  const line = pending.at(-1);
  progress.answered = line && { messageId: line.id, isBuried: history.some(({ seq }) => seq > line.seq) };
}

/** Finds that line among the unsettled ones. It may have been erased or hidden since the draft. */
const answeredAmong = ({ progress }: Turn, unsettled: store.Unsettled[]): store.Unsettled | undefined =>
  unsettled.find(({ id, hidden }) => id === progress.answered?.messageId && !hidden);

/**
 * Gives the `replyTo` of a turn's first bubble: the line that it answers, if others have followed that line before the
 * draft or among the `latest` ones.
 */
export function replyToOf(turn: Turn, unsettled: store.Unsettled[], latest: Placed[]): string | null {
  const line = answeredAmong(turn, unsettled);
  return line && (turn.progress.answered?.isBuried || latest.some(({ seq }) => seq > line.seq)) ? line.id : null;
}

export async function reactAsPersona(
  locked: LockedConversation,
  turn: Turn,
  emoji: string,
  unsettled: store.Unsettled[],
): Promise<void> {
  const line = answeredAmong(turn, unsettled);
  if (line)
    await setReaction(locked, turn, { messageId: line.id, emoji, author: 'persona', reactorId: locked.persona.id });
}
