// What a user's line and a persona's have in common when they are posted to a room.

import type { NewRoomMessage, RoomReceipt } from '@kith/contracts';
import type { Writer } from '@kith/core';
import type * as store from '@kith/store';
import { type Identity, identify } from '../conversation/client-ids.ts';
import { requireMessageOf } from '../conversation/named-message.ts';
import type { LockedRoom } from './lock.ts';

/** Tells a writer's repeat of a line from a new one. */
export function identifyLine(locked: LockedRoom, posted: NewRoomMessage): Promise<Identity> {
  const { clientId, text, attachments, replyTo, userId, personaId } = posted;
  return identify(locked, clientId, [text, attachments, replyTo], { userId, personaId });
}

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
