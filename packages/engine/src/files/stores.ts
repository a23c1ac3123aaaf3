import type { Engine } from '../engine.ts';
import type { ByteStore } from './byte-store.ts';
import { postgresStore } from './postgres-store.ts';

/** Opens the store at a file's location, which need not be the one that new files go to. */
export async function storeAt({ db }: Engine, _location: string): Promise<ByteStore> {
  return postgresStore(db);
}
