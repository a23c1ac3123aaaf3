import { found, KithError, LIMITS, type Page, type Parsed } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type PageQuery, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';
import { toRoomMessage } from '../rooms/messages.ts';
import { toMessage } from './messages.ts';

export async function getMessage({ db }: Engine, id: string): Promise<Parsed<'getMessage', 'response'>> {
  const [row, externalIds] = await Promise.all([store.findMessage(db, id), store.externalIdsOf(db, id)]);
  const message = found(row, 'message', id);
  const { conversationId } = message;
  if (store.isInRoom(conversationId)) {
    const [room] = await store.readersOfRooms(db, [conversationId], []);
    return { ...toRoomMessage(message, found(room, 'message', id).id), externalIds };
  }
  const userId = found((await store.findConversation(db, conversationId))?.userId, 'message', id);
  return { ...toMessage(message, userId), conversationId, externalIds };
}

/** Notes an id. A deleted message takes one too, since it may have been on its way to the platform when it was deleted. */
export function putExternalId({ db }: Engine, messageId: string, externalId: string): Promise<void> {
  return db.transaction(async (tx) => {
    const conversationId = found(await store.lockMessage(tx, messageId), 'message', messageId);
    const known = await store.externalIdsOf(tx, messageId);
    if (known.includes(externalId)) return;
    if (known.length >= LIMITS.externalIds)
      throw new KithError('too_many_external_ids', `A message has at most ${LIMITS.externalIds} external ids.`);
    await store.insertExternalId(tx, { messageId, externalId, conversationId, place: known.length });
  });
}

export async function listExternalIds(
  { db }: Engine,
  messageId: string,
  { cursor, limit }: PageQuery,
): Promise<Page<string>> {
  const after = readCursor(cursor, TEXT_CURSOR);
  const ids = await store.externalIdsOf(db, messageId);
  if (ids.length === 0) found(await store.findMessageEvenIfDeleted(db, messageId), 'message', messageId);
  return toPage(ids.slice(after === undefined ? 0 : ids.indexOf(after) + 1), limit, String, String);
}
