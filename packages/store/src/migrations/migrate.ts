import { KithError } from '@kith/contracts';
import type { Database, Sql, Transaction } from '../database/database.ts';
import { codeOf, describe } from '../database/errors.ts';
import { initial } from './0001-initial/index.ts';

/** A migration's version is its place in this list. A released one is never edited. */
const MIGRATIONS: ((tx: Transaction) => Promise<void>)[] = [initial];

export const LATEST_VERSION: number = MIGRATIONS.length;

async function versionOf(sql: Sql): Promise<number> {
  const version = (await sql.query('select version from kith_migrations')).length;
  if (version <= MIGRATIONS.length) return version;
  throw new KithError(
    'database_unusable',
    `The database is at version ${version}, and this Kith knows only ${MIGRATIONS.length}. Upgrade Kith.`,
  );
}

/** The server's major version, and how many migrations it lacks. */
export async function inspectDatabase(sql: Sql): Promise<{ version: number; pending: number }> {
  const [row] = await sql.query<{ version: number; used: boolean }>(
    "select current_setting('server_version_num')::int / 10000 as version, to_regclass('kith_migrations') is not null as used",
  );
  return { version: row?.version ?? 0, pending: MIGRATIONS.length - (row?.used ? await versionOf(sql) : 0) };
}

/** Gives how many it applied, or less than 0 if the database is already past `target`. */
export async function applyMissing(tx: Transaction, target: number = LATEST_VERSION): Promise<number> {
  await tx.query("select pg_advisory_xact_lock(hashtext('kith'), 0)");
  await tx.query('create table if not exists kith_migrations (version integer primary key)');
  const version = await versionOf(tx);
  for (const [index, migration] of MIGRATIONS.entries()) {
    if (index < version || index >= target) continue;
    await migration(tx);
    await tx.query('insert into kith_migrations values ($1)', [index + 1]);
  }
  return target - version;
}

/** Brings the database up to date, all or nothing, under a lock. Gives the number of migrations applied. */
export async function migrate(db: Database): Promise<number> {
  try {
    return await db.transaction(applyMissing);
  } catch (error) {
    if (error instanceof KithError) throw error;
    const hint = codeOf(error) === '42P07' ? ' Give Kith a database of its own.' : '';
    throw new KithError('database_unusable', `Cannot set up the database: ${describe(error)}.${hint}`);
  }
}
