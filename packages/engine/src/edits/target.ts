// The message that a request is to change: who may change it, its lock, and the scope of its events.
import { type Caller, type EventData, found, KithError, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversationIfExists, withRoomOf } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';

/** Finds a message, deleted or not, and refuses one that the caller may not change. The gateway has checked the chat. */
export async function findTarget({ db }: Engine, id: string, caller: Caller): Promise<store.MessageRow> {
  const message = found(await store.findMessageEvenIfDeleted(db, id), 'message', id);
  const { author, userId } = message;
  const isOwn = author === 'user' && (userId === null || userId === caller.visibility.userId);
  if (caller.role === 'user' && !isOwn)
    throw new KithError('forbidden', "A token may edit or delete only its own user's messages.");
  if (author === 'system')
    throw new KithError('message_not_editable', 'A notice from Kith, such as a helpline, cannot be edited or deleted.');
  return message;
}

/** Runs `work` on the message as it is under its conversation's lock. A room has the writer in view, if they are still in it. */
export async function withTarget<T>(
  engine: Engine,
  { id, conversationId, userId }: store.MessageRow,
  work: (locked: LockedConversation, message: store.MessageRow) => Promise<T>,
): Promise<Result<T>> {
  const run = async (locked: LockedConversation): Promise<T> =>
    work(locked, found(await store.findMessageEvenIfDeleted(locked.tx, id), 'message', id));
  const asWriter =
    userId === null
      ? undefined
      : await withRoomOf(engine, { roomKey: conversationId, userId }, { mayAdmit: false }, run);
  return found(asWriter ?? (await withConversationIfExists(engine, conversationId, run)), 'message', id);
}

type Told = Pick<EventData<'room.message.deleted'>, 'messageId' | 'author'> &
  Partial<EventData<'room.message.deleted'>>;

/** Gives the fields of an event about a change of a message. In a room they name its writer, whoever is in view. */
export function aboutMessage({ room }: LockedConversation, message: store.MessageRow): Told {
  const { id, author, turnId, userId, personaId, variant } = message;
  const writer = { userId: userId ?? undefined, personaId: personaId ?? undefined, variant: variant ?? undefined };
  return { messageId: id, author, turnId, trigger: author === 'user' ? 'message' : 'operator', ...(room && writer) };
}
