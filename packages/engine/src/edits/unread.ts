import { type Caller, found, type Parsed, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversation, withRoomOf } from '../conversation/lock.ts';
import { requireMessageOf } from '../conversation/named-message.ts';
import { markReadThrough } from '../conversation/state/read.ts';
import type { Engine } from '../engine.ts';
import { requireRoomKey } from '../rooms/lock.ts';
import { userInRoom } from './acting-user.ts';

type Unread = Parsed<'markConversationRead', 'response'>;

async function markRead(locked: LockedConversation, messageId: string | undefined): Promise<Unread> {
  const { tx, conversation, participants, user } = locked;
  const { seq } = messageId === undefined ? conversation : await requireMessageOf(locked, 'messageId', messageId);
  markReadThrough(locked, seq);
  return { unreadCount: await store.countUnread(tx, conversation.id, user.id, participants.user.readSeq) };
}

export function markConversationRead(
  engine: Engine,
  id: string,
  { messageId }: Parsed<'markConversationRead', 'body'>,
): Promise<Result<Unread>> {
  return withConversation(engine, id, (locked) => markRead(locked, messageId));
}

/** Moves a user's read mark in a room. It admits nobody. */
export async function markRoomRead(
  engine: Engine,
  caller: Caller,
  id: string,
  { userId, messageId }: Parsed<'markRoomRead', 'body'>,
): Promise<Result<Unread>> {
  const visit = { roomKey: await requireRoomKey(engine, id), userId: userInRoom(caller, userId) };
  const result = await withRoomOf(engine, visit, { mayAdmit: false }, (locked) => markRead(locked, messageId));
  return found(result, 'user', visit.userId);
}
