// The event log keeps no text that was edited away or deleted.
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { idFloor, timeOfId } from '../ids.ts';

const eventsOf = ({ tx }: LockedConversation, message: store.MessageRow): Promise<store.TellingEvent[]> =>
  store.eventsWithContentOf(tx, message, idFloor('evt', timeOfId(message.id)));

/** Gives a message's stored events its new text. A receiver that has yet to get one of them so never sees the old text. */
export async function rewriteInLog(locked: LockedConversation, message: store.MessageRow, text: string): Promise<void> {
  const withText = (await eventsOf(locked, message)).filter(({ data }) => data.text !== undefined);
  await store.rewriteEvents(
    locked.tx,
    withText.map(({ ordinal, data }) => ({ ordinal, data: { ...data, text } })),
  );
}

/**
 * Takes back the events that have a deleted message's content or reactions. With an empty text, a receiver would show an
 * empty bubble.
 */
export async function removeFromLog(locked: LockedConversation, message: store.MessageRow): Promise<void> {
  const { tx, conversation, now, due } = locked;
  const events = [...(await eventsOf(locked, message)), ...(await store.reactionEventsOf(tx, message.id))];
  const ordinals = events.map(({ ordinal }) => ordinal);
  due.push(...(await store.blankEvents(tx, conversation.id, ordinals, now)));
}
