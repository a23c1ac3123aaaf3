import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Config, KithError, SILENT } from '@kith/contracts';
import { inspectRedis } from '@kith/queue';
import {
  ALONE,
  createDatabase,
  inspectDatabase,
  openEmbedded,
  openPostgres,
  type Pool,
  reachPostgres,
} from '@kith/store';

// Each check says what it found, or throws with the way to mend it. None changes anything.

async function describe(pool: Pool): Promise<string> {
  try {
    await reachPostgres(pool, SILENT, 1);
    const { version, pending } = await inspectDatabase(createDatabase(pool, ALONE));
    if (version < 15)
      throw new KithError('database_unusable', `This is PostgreSQL ${version}. Kith needs 15 or later.`);
    return `PostgreSQL ${version}, ${pending === 0 ? 'up to date' : `with migrations to run at the next start: ${pending}`}`;
  } finally {
    await pool.end();
  }
}

export async function checkDatabase({ databaseUrl, dataDir }: Config): Promise<string> {
  if (databaseUrl) return describe(openPostgres(databaseUrl, { size: 1, log: SILENT }));
  if (!existsSync(dataDir)) return `embedded, to be made in ${resolve(dataDir)} at the first start`;
  try {
    return `embedded ${await describe(await openEmbedded(dataDir))}`;
  } catch (error) {
    if (error instanceof KithError && error.code === 'data_dir_in_use') return 'embedded, and in use by a running Kith';
    throw error;
  }
}

export async function checkQueue({ redisUrl }: Config): Promise<string> {
  if (!redisUrl) return 'in the database, since REDIS_URL is not set';
  const { version, policy } = await inspectRedis(redisUrl).catch((error: Error) => {
    throw new KithError(
      'unavailable',
      `Cannot use Redis: ${error.message}. Check that it is running, and the host and password in REDIS_URL.`,
    );
  });
  if (policy && policy !== 'noeviction')
    throw new KithError('unavailable', `Redis evicts keys (${policy}). Set its maxmemory-policy to noeviction.`);
  return `Redis ${version}`;
}
