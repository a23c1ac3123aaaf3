// A user's reaction is stored and announced, and no turn learns of it until its next draft.
import {
  type Caller,
  found,
  invalidRequest,
  KithError,
  minuteOf,
  type Parsed,
  type Reaction,
  type Result,
} from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversationIfExists, withRoomOf } from '../conversation/lock.ts';
import { setReaction } from '../conversation/reactions.ts';
import type { Engine } from '../engine.ts';
import { userInRoom } from './acting-user.ts';

/** Reactions have a count of their own, so that they never use up a user's messages. */
async function countAgainstLimit({ engine, tx, conversation, now }: LockedConversation, userId: string): Promise<void> {
  const limit = engine.config.userMessagesPerMinute;
  const { minute, retryAfterSeconds } = minuteOf(now);
  if (limit === 0 || (await store.countReaction(tx, conversation.id, userId, minute)) < limit) return;
  throw new KithError(
    'rate_limited',
    `This user is over the limit of ${limit} reactions a minute. Send it again in ${retryAfterSeconds} s.`,
    { retryAfterSeconds },
  );
}

/** Refuses a room's notice to one user. Others may not read it, and a reaction's event would tell them of it. */
function refusePrivateNotice({ id, author, userId: addressee }: store.MessageRow, userId: string): void {
  if (author !== 'system' || addressee === null) return;
  found(addressee === userId || null, 'message', id);
  throw new KithError('not_a_bubble', 'A notice that only one user of a room sees takes no reaction.');
}

/** Sets a user's reaction, or with null takes it back. It gives the user's id. */
async function react(
  engine: Engine,
  caller: Caller,
  messageId: string,
  { emoji, userId: named }: { emoji: string | null; userId?: string | undefined },
): Promise<Result<string>> {
  const { conversationId } = found(await store.findMessage(engine.db, messageId), 'message', messageId);
  const visitor = store.isInRoom(conversationId) ? userInRoom(caller, named) : undefined;
  async function work(locked: LockedConversation): Promise<string> {
    const userId = visitor ?? locked.user.id;
    if ((named ?? userId) !== userId)
      throw invalidRequest([{ path: 'userId', message: "The message is in another user's conversation" }]);
    refusePrivateNotice(found(await store.findMessage(locked.tx, messageId), 'message', messageId), userId);
    const isNew = await setReaction(locked, null, { messageId, emoji, author: 'user', reactorId: userId });
    if (isNew && emoji !== null) await countAgainstLimit(locked, userId);
    return userId;
  }
  // A key's reaction for a user admits them, as its message does. Taking one back admits nobody.
  const result = await (visitor !== undefined && emoji !== null
    ? withRoomOf(engine, { roomKey: conversationId, userId: visitor }, { mayAdmit: caller.role !== 'user' }, work)
    : withConversationIfExists(engine, conversationId, work));
  return found(result, 'message', messageId);
}

export async function putReaction(
  engine: Engine,
  caller: Caller,
  messageId: string,
  given: Parsed<'putReaction', 'body'>,
): Promise<Result<Reaction>> {
  const { value: userId, due } = await react(engine, caller, messageId, given);
  return { value: { emoji: given.emoji, author: 'user', userId }, due };
}

export async function deleteReaction(
  engine: Engine,
  caller: Caller,
  messageId: string,
  userId: string | undefined,
): Promise<Result<void>> {
  const { due } = await react(engine, caller, messageId, { emoji: null, userId });
  return { value: undefined, due };
}
