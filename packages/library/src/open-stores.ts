import type { Database } from '@kith/store';
import type { Calls } from './calls.ts';
import type { MemoryStore } from './types.ts';

export interface OpenStore {
  db: Database;
  calls: Calls;
}

/** Maps each store to its database, so that the object that callers get exposes only `close`. */
export const OPEN_STORES = new WeakMap<MemoryStore, OpenStore>();
