import { deleteSpaces } from '@kith/memory';
import * as store from '@kith/store';

/** Deletes conversations or rooms with their memory spaces, and gives how many there were. */
export async function eraseConversations(tx: store.Transaction, ids: string[]): Promise<number> {
  for (const roomKey of ids.filter(store.isInRoom)) await store.endStreamsOf(tx, roomKey);
  await store.discardFilesOfDrafts(tx, ids);
  const count = await store.deleteConversations(tx, ids);
  await deleteSpaces(tx, ids);
  return count;
}
