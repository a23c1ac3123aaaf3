import { deleteSpaces } from '@kith/memory';
import * as store from '@kith/store';

/** Deletes conversations with their memory spaces, and gives how many there were. */
export async function eraseConversations(tx: store.Transaction, ids: string[]): Promise<number> {
  const count = await store.deleteConversations(tx, ids);
  await deleteSpaces(tx, ids);
  return count;
}
