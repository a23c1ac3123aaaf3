// What a user's line and a persona's have in common when they are posted to a room.

import type { NewRoomMessage, RoomReceipt } from '@kith/contracts';
import type { Writer } from '@kith/core';
import type * as store from '@kith/store';
import { requireMessageOf } from '../conversation/named-message.ts';
import type { LockedRoom } from './lock.ts';

/** What a repeat of a client id must agree in. */
export const contentOf = ({ userId, personaId, text, attachments, replyTo }: NewRoomMessage): unknown[] => [
  userId,
  personaId,
  text,
  attachments,
  replyTo,
];

export const receiptOf = ({ room }: LockedRoom, { id, toPersonas }: store.MessageRow): RoomReceipt => ({
  id,
  roomId: room.id,
  addressedTo: toPersonas ?? [],
});

/** Finds who wrote the message that a line replies to. A notice has no writer. */
export async function writerOf(locked: LockedRoom, replyTo: string | undefined): Promise<Writer | null> {
  if (replyTo === undefined) return null;
  const message = await requireMessageOf(locked, 'replyTo', replyTo);
  return message.author === 'system' ? null : { userId: message.userId, personaId: message.personaId };
}
