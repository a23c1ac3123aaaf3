import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Config, KithError, type Log } from '@kith/contracts';
import { type Backend, postgresBackend, redisBackend } from '@kith/queue';
import {
  checkPrivileges,
  createDatabase,
  type Database,
  isPooled,
  type MigrationTools,
  migrate,
  openEmbedded,
  openPostgres,
  waitForPostgres,
} from '@kith/store';

export type Mode = 'embedded' | 'postgres' | 'fleet';

export function modeOf({ databaseUrl, redisUrl }: Config): Mode {
  return databaseUrl ? (redisUrl ? 'fleet' : 'postgres') : 'embedded';
}

export interface Connections {
  db: Database;
  /** Counts the migrations that this start applied. */
  migrated: number;
  openBackend(): Promise<Backend>;
  close(): Promise<void>;
}

/** On the Postgres backend, each of a process's workers keeps one connection to listen on. */
const LISTENERS = 8;

async function embedded({ dataDir }: Config, log: Log, tools: MigrationTools): Promise<Connections> {
  const pool = await openEmbedded(dataDir, log);
  const db = createDatabase(pool);
  const migrated = await migrate(db, tools, log).catch((error: unknown) =>
    db.close().then(() => Promise.reject(error)),
  );
  return { db, migrated, openBackend: () => postgresBackend(pool), close: db.close };
}

/**
 * Says whether a pooler shares Kith's connections with others. It detects one even if the setting does not declare it.
 */
export async function isBehindPooler(url: string, { databasePooler, redisUrl }: Config): Promise<boolean> {
  if (databasePooler) return true;
  const pooled = await isPooled(url);
  if (pooled && !redisUrl)
    throw new KithError(
      'invalid_settings',
      'DATABASE_URL leads to a pooler in transaction mode, such as PgBouncer, and a queue in Postgres needs connections of its own. Set KITH_DATABASE_POOLER=true and REDIS_URL, or connect to Postgres directly.',
    );
  return pooled;
}

async function external(url: string, config: Config, log: Log, tools: MigrationTools): Promise<Connections> {
  const { redisUrl, databasePoolSize } = config;
  const setup = openPostgres(url, { size: 1, log, noTimeouts: true });
  async function prepare(): Promise<{ pooler: boolean; migrated: number }> {
    const db = createDatabase(setup, 'admin');
    await waitForPostgres(setup, log);
    const pooler = await isBehindPooler(url, config);
    await checkPrivileges(db, { withQueue: !redisUrl });
    return { pooler, migrated: await migrate(db, tools, log) };
  }
  const { pooler, migrated } = await prepare().finally(() => setup.end());
  if (pooler && !config.databasePooler)
    log.info({}, 'DATABASE_URL leads to a pooler, so Kith runs as with KITH_DATABASE_POOLER=true');

  const pool = openPostgres(url, { size: databasePoolSize, log, pooler });
  const pools = [pool];
  return {
    db: createDatabase(pool, pooler ? 'pooled' : 'direct'),
    migrated,
    async openBackend() {
      if (redisUrl) return redisBackend(redisUrl, log);
      const queuePool = openPostgres(url, { size: LISTENERS + databasePoolSize, log, searchPath: 'bullmq' });
      pools.push(queuePool);
      return postgresBackend(queuePool);
    },
    close: () => Promise.all(pools.map((each) => each.end())).then(() => {}),
  };
}

/** Opens the database and brings it up to date. Only this file knows which mode Kith runs in. */
export function connect(config: Config, log: Log, tools: MigrationTools): Promise<Connections> {
  return config.databaseUrl ? external(config.databaseUrl, config, log, tools) : embedded(config, log, tools);
}

/** Opens one admin connection with no time limits and no migrations, for work on the whole database. */
export async function openAdmin(
  { databaseUrl, dataDir }: Config,
  log: Log,
  { create }: { create: boolean },
): Promise<Database> {
  if (!databaseUrl && !create && !existsSync(dataDir))
    throw new KithError('database_unusable', `There is no data folder at ${resolve(dataDir)}.`);
  const pool = databaseUrl
    ? openPostgres(databaseUrl, { size: 1, log, noTimeouts: true })
    : await openEmbedded(dataDir, log);
  await waitForPostgres(pool, log, { tries: 1 });
  const db = createDatabase(pool, 'admin');
  if (databaseUrl && create) await checkPrivileges(db, { withQueue: false });
  return db;
}
