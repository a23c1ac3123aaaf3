import { invalidRequest } from '@kith/contracts';
import * as store from '@kith/store';

/** Who asks for a change of a persona or a room. */
export interface Requester {
  /** The caller's key is bound to these personas, so it may attach only a collection that they or their rooms draw on. */
  boundTo?: string[] | undefined;
}

/**
 * Refuses collections if one does not exist, or is not the caller's to attach. The answer is the same for both.
 * In the transaction that saves the persona or the room, call it before saving: none of them can then be deleted until the commit.
 */
export async function checkCollections(sql: store.Sql, ids: string[], { boundTo }: Requester): Promise<void> {
  if (ids.length === 0) return;
  const kept = await store.keepCollections(sql, ids, boundTo);
  const among = boundTo ? " among those that this key's personas draw on" : '';
  const faults = ids.flatMap((id, at) =>
    kept.includes(id)
      ? []
      : { path: `collections.${at}`, message: `There is no collection with the id ${JSON.stringify(id)}${among}` },
  );
  if (faults.length > 0) throw invalidRequest(faults);
}
