import { invalidRequest } from '@kith/contracts';
import * as store from '@kith/store';
import type { LockedConversation } from './lock.ts';

/**
 * Finds the message that a request names in `field`, and refuses one that is not in the locked chat. A deleted one will
 * do, since the caller may not have heard of that yet.
 */
export async function requireMessageOf(
  { tx, conversation, room }: LockedConversation,
  field: string,
  id: string,
): Promise<store.MessageRow> {
  const message = await store.findMessageEvenIfDeleted(tx, id);
  if (message?.conversationId === conversation.id) return message;
  const why = `This ${room ? 'room' : 'conversation'} has no message with the id ${JSON.stringify(id)}`;
  throw invalidRequest([{ path: field, message: why }]);
}
