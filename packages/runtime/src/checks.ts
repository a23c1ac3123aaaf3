import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Config, KithError, SILENT } from '@kith/contracts';
import { inspectRedis } from '@kith/queue';
import {
  checkPrivileges,
  createDatabase,
  type Database,
  inspectDatabase,
  listSkews,
  openEmbedded,
  openPostgres,
  waitForPostgres,
} from '@kith/store';
import { DatabaseClock, describeSkew, NOTABLE_SKEW } from './clock.ts';
import { isBehindPooler } from './connections.ts';

// Each check returns what it found, or throws an error that says how to fix it. No check changes anything.

async function describe(db: Database): Promise<string> {
  const { version, pending } = await inspectDatabase(db);
  if (version < 15) throw new KithError('database_unusable', `This is PostgreSQL ${version}. Kith needs 15 or later.`);
  return `PostgreSQL ${version}, ${pending === 0 ? 'up to date' : `with migrations to run at the next start: ${pending}`}`;
}

/** Runs a check on its own connection. It sets no session state, since the server may be behind a pooler. */
async function withServer<T>(url: string, check: (db: Database) => Promise<T>): Promise<T> {
  const pool = openPostgres(url, { size: 1, log: SILENT, pooler: true });
  return waitForPostgres(pool, SILENT, { tries: 1 })
    .then(() => check(createDatabase(pool, 'admin')))
    .finally(() => pool.end());
}

async function checkEmbedded(dataDir: string): Promise<string> {
  if (!existsSync(dataDir)) return `embedded, to be made in ${resolve(dataDir)} at the first start`;
  try {
    const db = createDatabase(await openEmbedded(dataDir), 'admin');
    return `embedded ${await describe(db).finally(db.close)}`;
  } catch (error) {
    if (error instanceof KithError && error.code === 'data_dir_in_use') return 'embedded, and in use by a running Kith';
    throw error;
  }
}

export function checkDatabase(config: Config): Promise<string> {
  const { databaseUrl, dataDir, redisUrl } = config;
  if (!databaseUrl) return checkEmbedded(dataDir);
  return withServer(databaseUrl, async (db) => {
    const pooled = await isBehindPooler(databaseUrl, config);
    await checkPrivileges(db, { withQueue: !redisUrl });
    return `${await describe(db)}${pooled ? ', behind a pooler' : ''}`;
  });
}

const MODES = { standalone: '', cluster: ', in cluster mode', sentinel: ', through Sentinel' };

export async function checkQueue({ redisUrl }: Config): Promise<string> {
  if (!redisUrl) return 'in the database, since REDIS_URL is not set';
  const { mode, version, eviction } = await inspectRedis(redisUrl);
  if (eviction) throw new KithError('unavailable', eviction);
  return `Redis ${version}${MODES[mode]}`;
}

/** Describes each clock that disagrees with the database's: this machine's, and those of running processes. */
export function findSkews(databaseUrl: string): Promise<string[]> {
  return withServer(databaseUrl, async (db) => {
    const clock = new DatabaseClock(db);
    await clock.measure();
    return [{ process: 'this machine', aheadMs: clock.aheadMs }, ...(await listSkews(db))]
      .filter(({ aheadMs }) => Math.abs(aheadMs) >= NOTABLE_SKEW)
      .map(({ process, aheadMs }) => `The clock of ${process} is ${describeSkew(aheadMs)}.`);
  });
}
