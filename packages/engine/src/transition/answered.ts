// What a turn does to the line that its draft answers: it may quote that line, and react to it.
import type { Answered, Turn, TurnEffect } from '@kith/core';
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
const lineAmong = (unsettled: store.Unsettled[], answered: Answered | undefined): store.Unsettled | undefined =>
  unsettled.find(({ id, hidden }) => id === answered?.messageId && !hidden);

/**
 * Gives the `replyTo` of a turn's first bubble: the line that it answers, if others have followed that line before the
 * draft or among the `latest` ones.
 */
export function replyToOf(
  answered: Answered | undefined,
  unsettled: store.Unsettled[],
  latest: Placed[],
): string | null {
  const line = lineAmong(unsettled, answered);
  return line && (answered?.isBuried || latest.some(({ seq }) => seq > line.seq)) ? line.id : null;
}

export async function reactAsPersona(
  locked: LockedConversation,
  { turn, emoji, answered }: Extract<TurnEffect, { type: 'react' }>,
  unsettled: store.Unsettled[],
): Promise<void> {
  const line = lineAmong(unsettled, answered);
  if (line)
    await setReaction(locked, turn, { messageId: line.id, emoji, author: 'persona', reactorId: locked.persona.id });
}
