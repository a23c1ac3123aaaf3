import type { DueStep, Instant, Result } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';

/** A collection under its lock. None of its documents can change while it is locked. */
export interface LockedCollection {
  tx: store.Transaction;
  now: Instant;
  collection: store.CollectionRow;
  due: DueStep[];
}

/** Runs `work` under a collection's lock. Gives undefined if the collection has been deleted. */
export function withCollection<T>(
  { db, clock }: Engine,
  key: string,
  work: (locked: LockedCollection) => Promise<T>,
): Promise<Result<T> | undefined> {
  return db.transaction(async (tx) => {
    const kept = await store.lockCollection(tx, key);
    if (!kept?.id) return undefined;
    const locked: LockedCollection = { tx, now: clock.now(), collection: { ...kept, id: kept.id }, due: [] };
    return { value: await work(locked), due: locked.due };
  });
}
