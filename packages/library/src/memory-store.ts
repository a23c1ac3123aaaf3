import { KithError, SILENT } from '@kith/contracts';
import { MIGRATION_TOOLS } from '@kith/engine';
import {
  checkPrivileges,
  createDatabase,
  type Database,
  isPooled,
  migrate,
  openEmbedded,
  openPostgres,
  waitForPostgres,
} from '@kith/store';
import { Calls } from './calls.ts';
import { OPEN_STORES } from './open-stores.ts';
import type { MemoryStore } from './types.ts';

async function openFolder(folder?: string): Promise<Database> {
  const db = createDatabase(await openEmbedded(folder));
  await migrate(db, MIGRATION_TOOLS).catch((error: unknown) => db.close().then(() => Promise.reject(error)));
  return db;
}

/** Opens a Postgres server. Migrations get their own connection, since they may outlast the pool's time limits. */
async function openServer(url: string): Promise<Database> {
  const setup = openPostgres(url, { size: 1, log: SILENT, noTimeouts: true });
  const db = createDatabase(setup, 'admin');
  await waitForPostgres(setup, SILENT, { tries: 1 })
    .then(() => checkPrivileges(db, { withQueue: false }))
    .then(() => migrate(db, MIGRATION_TOOLS))
    .finally(() => setup.end());
  const pooler = await isPooled(url);
  return createDatabase(openPostgres(url, { size: 5, log: SILENT, pooler }), pooler ? 'pooled' : 'direct');
}

async function openDatabase(place: unknown): Promise<Database> {
  if (place === undefined || place === ':memory:') return openFolder();
  if (typeof place === 'string' && /^postgres(ql)?:\/\//.test(place)) return openServer(place);
  if (typeof place === 'string' && place.trim() && !place.includes('://')) return openFolder(place);
  throw new KithError('invalid_settings', 'A memory store needs the path of a folder, or a postgres:// URL.');
}

/** Opens a folder or a Postgres URL. Without either, memories last as long as the process. */
export async function createMemoryStore(folderOrPostgresUrl?: string): Promise<MemoryStore> {
  const db = await openDatabase(folderOrPostgresUrl);
  const calls = new Calls('memory store');
  let closing: Promise<void> | undefined;
  const store: MemoryStore = { close: () => (closing ??= calls.close().then(() => db.close())) };
  OPEN_STORES.set(store, { db, calls });
  return store;
}
