import type { Message, Reaction } from '@kith/contracts';
import * as store from '@kith/store';
import { type Cause, emitEvent } from './events.ts';
import type { LockedConversation } from './lock.ts';

export function reactionsOf({
  reactionSummary: summary,
}: store.MessageRow): Pick<Message, 'reactions' | 'reactionCounts'> {
  return { reactions: summary?.listed ?? [], reactionCounts: summary?.counts ?? {} };
}

/** Adds a reader's own reaction to each message whose list has only newer ones. */
export async function withOwnReactions<Shown extends Pick<Message, 'id' | 'reactions'>>(
  sql: store.Sql,
  messages: Shown[],
  userId: string | undefined,
): Promise<Shown[]> {
  if (userId === undefined) return messages;
  const lacking = messages.flatMap(({ id, reactions }) =>
    reactions.length > 0 && !reactions.some((reaction) => reaction.userId === userId) ? id : [],
  );
  const rows = lacking.length > 0 ? await store.reactionsOfUserTo(sql, lacking, userId) : [];
  const own = new Map(
    rows.map(({ messageId, emoji }): [string, Reaction] => [messageId, { emoji, author: 'user', userId }]),
  );
  return messages.map((message) => {
    const reaction = own.get(message.id);
    return reaction ? { ...message, reactions: [reaction, ...message.reactions] } : message;
  });
}

/** Sets a reaction, or with null takes it back, and emits its event. It tells whether anything changed. */
export async function setReaction(
  locked: LockedConversation,
  cause: Cause,
  { messageId, emoji, ...reactor }: store.Reactor & { messageId: string; emoji: string | null },
): Promise<boolean> {
  const { tx, conversation, now } = locked;
  if ((await store.emojiOf(tx, messageId, reactor)) === emoji) return false;
  const { author, reactorId } = reactor;
  emitEvent(locked, cause, 'message.reacted', {
    messageId,
    author,
    emoji,
    ...(author === 'user' && { userId: reactorId }),
  });
  if (emoji === null) await store.deleteReaction(tx, messageId, reactor);
  else {
    const place = { conversationId: conversation.id, seq: conversation.seq, at: now };
    await store.putReaction(tx, { messageId, emoji, ...reactor, ...place });
  }
  return true;
}
