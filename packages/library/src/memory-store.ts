import { SILENT } from '@kith/contracts';
import { createDatabase, type Database, migrate, openEmbedded, openPostgres, reachPostgres } from '@kith/store';

/** Where personas and their memories live. */
export interface MemoryStore {
  close(): Promise<void>;
}

const databases = new WeakMap<MemoryStore, Database>();

export function databaseOf(store: MemoryStore): Database | undefined {
  return databases.get(store);
}

/** Opens a folder or a Postgres URL. Without either, memories last as long as the process. */
export async function createMemoryStore(folderOrPostgresUrl?: string): Promise<MemoryStore> {
  const url = folderOrPostgresUrl?.match(/^postgres(?:ql)?:\/\/.*/)?.[0];
  const pool = url ? openPostgres(url, { size: 5, log: SILENT }) : await openEmbedded(folderOrPostgresUrl);
  const db = createDatabase(pool);
  try {
    await reachPostgres(pool, SILENT, 1);
    await migrate(db);
  } catch (error) {
    await db.close();
    throw error;
  }
  let closing: Promise<void> | undefined;
  const store: MemoryStore = { close: () => (closing ??= db.close()) };
  databases.set(store, db);
  return store;
}
