import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Config, KithError, type Log } from '@kith/contracts';
import { type Backend, postgresBackend, redisBackend } from '@kith/queue';
import {
  ALONE,
  createDatabase,
  type Database,
  type MigrationTools,
  migrate,
  openEmbedded,
  openPostgres,
  POOLED,
  reachPostgres,
} from '@kith/store';

export type Mode = 'embedded' | 'postgres' | 'fleet';

export function modeOf({ databaseUrl, redisUrl }: Config): Mode {
  return databaseUrl ? (redisUrl ? 'fleet' : 'postgres') : 'embedded';
}

export interface Connections {
  db: Database;
  /** How many migrations this start applied. */
  migrated: number;
  openBackend(): Promise<Backend>;
  close(): Promise<void>;
}

/** On the Postgres backend, each of a process's workers keeps one connection to listen on. */
const LISTENERS = 8;

async function embedded({ dataDir }: Config, log: Log, tools: MigrationTools): Promise<Connections> {
  const pool = await openEmbedded(dataDir);
  const db = createDatabase(pool);
  const migrated = await migrate(db, tools, log).catch((error: unknown) =>
    db.close().then(() => Promise.reject(error)),
  );
  return { db, migrated, openBackend: () => postgresBackend(pool), close: db.close };
}

async function external(
  url: string,
  { redisUrl, databasePoolSize, databasePooler: pooler }: Config,
  log: Log,
  tools: MigrationTools,
): Promise<Connections> {
  const setup = openPostgres(url, { size: 1, log, patient: true });
  const migrated = await reachPostgres(setup, log)
    .then(() => migrate(createDatabase(setup, ALONE), tools, log))
    .finally(() => setup.end());

  const pool = openPostgres(url, { size: databasePoolSize, log, pooler });
  const pools = [pool];
  return {
    db: createDatabase(pool, pooler ? POOLED : undefined),
    migrated,
    async openBackend() {
      if (redisUrl) return redisBackend(redisUrl);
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

/** One connection with no time limits and no migrations, for work on the whole database. */
export async function openAlone(
  { databaseUrl, dataDir }: Config,
  log: Log,
  { create }: { create: boolean },
): Promise<Database> {
  if (!databaseUrl && !create && !existsSync(dataDir))
    throw new KithError('database_unusable', `There is no data folder at ${resolve(dataDir)}.`);
  const pool = databaseUrl ? openPostgres(databaseUrl, { size: 1, log, patient: true }) : await openEmbedded(dataDir);
  await reachPostgres(pool, log, 1);
  return createDatabase(pool, ALONE);
}
