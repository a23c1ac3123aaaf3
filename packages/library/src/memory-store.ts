import { KithError, SILENT } from '@kith/contracts';
import { createDatabase, migrate, openEmbedded, openPostgres, type Pool, reachPostgres } from '@kith/store';
import { Calls } from './calls.ts';
import { OPEN_STORES } from './open-stores.ts';
import type { MemoryStore } from './types.ts';

async function openPool(place: unknown): Promise<Pool> {
  if (place === undefined || place === ':memory:') return openEmbedded();
  if (typeof place === 'string' && /^postgres(ql)?:\/\//.test(place))
    return openPostgres(place, { size: 5, log: SILENT });
  if (typeof place === 'string' && place.trim() && !place.includes('://')) return openEmbedded(place);
  throw new KithError('invalid_settings', 'A memory store needs the path of a folder, or a postgres:// URL.');
}

/** Opens a folder or a Postgres URL. Without either, memories last as long as the process. */
export async function createMemoryStore(folderOrPostgresUrl?: string): Promise<MemoryStore> {
  const pool = await openPool(folderOrPostgresUrl);
  const db = createDatabase(pool);
  try {
    await reachPostgres(pool, SILENT, 1);
    await migrate(db);
  } catch (error) {
    await db.close();
    throw error;
  }
  const calls = new Calls('memory store');
  let closing: Promise<void> | undefined;
  const store: MemoryStore = { close: () => (closing ??= calls.close().then(() => db.close())) };
  OPEN_STORES.set(store, { db, calls });
  return store;
}
