// The flags that the checks of users' messages raise, other than a crisis.
import type { MessageRow } from '@kith/store';
import { causeOfLine, emitEvent } from '../conversation/events.ts';
import type { LockedConversation } from '../conversation/lock.ts';

/** Flags one message. In a room the event names its writer, since the newest line may be someone else's by now. */
export function flagMessage(
  locked: LockedConversation,
  message: MessageRow,
  category: 'policy' | 'unscreened',
  detail: string,
): void {
  const { id: messageId, userId, metadata } = message;
  emitEvent(locked, causeOfLine(message), 'safety.flagged', {
    category,
    source: 'safety_model',
    messageId,
    detail,
    ...(userId !== null && { userId, metadata }),
  });
}

/** Tells the operator that some of a chat's messages went unchecked. */
export function flagUnscreened(locked: LockedConversation, detail: string): void {
  emitEvent(locked, null, 'safety.flagged', {
    category: 'unscreened',
    source: 'safety_model',
    messageId: null,
    detail,
  });
}
