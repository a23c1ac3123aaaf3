import type { Database } from '@kith/store';
import type { Calls } from './calls.ts';
import type { MemoryStore } from './types.ts';

export interface OpenStore {
  db: Database;
  calls: Calls;
}

/** What is behind each store, kept off the object that callers hold. */
export const OPEN_STORES = new WeakMap<MemoryStore, OpenStore>();
