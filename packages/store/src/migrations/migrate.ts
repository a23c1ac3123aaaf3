import { KithError, type Log, SILENT } from '@kith/contracts';
import type { Database, Sql, Transaction } from '../database/database.ts';
import { codeOf, describe } from '../driver/index.ts';
import { beginMigration, lockLedger, readLedger } from './ledger.ts';
import { LATEST_VERSION, MIGRATIONS } from './list.ts';
import type { Migration, MigrationTools } from './migration.ts';
import { advancePart, finishPart, withLedger } from './parts.ts';

/** Gives the server's major version, how many migrations it lacks, and whether a newer Kith has migrated it. */
export async function inspectDatabase(sql: Sql): Promise<{ version: number; pending: number; newer: boolean }> {
  const [row] = await sql.query<{ version: number }>(
    "select current_setting('server_version_num')::int / 10000 as version",
  );
  const ledger = await readLedger(sql, MIGRATIONS);
  return { version: row?.version ?? 0, pending: ledger.pending.length, newer: ledger.version > LATEST_VERSION };
}

/** Applies what is missing inside the caller's transaction, for a database that is not in use. Gives how many that was. */
export async function migrateInside(tx: Transaction, tools: MigrationTools, migrations: Migration[]): Promise<number> {
  await lockLedger(tx);
  const { pending } = await readLedger(tx, migrations);
  for (const migration of pending) {
    await beginMigration(tx, migration);
    for (const part of migration.parts) while (!(await advancePart(tx, migration.version, part, tools)));
  }
  return pending.length;
}

function failure(doing: string, error: unknown, advice: string): KithError {
  if (error instanceof KithError && error.code === 'database_unusable') return error;
  const cause = error instanceof KithError ? (error.cause ?? error) : error;
  return new KithError('database_unusable', `Cannot ${doing}: ${describe(cause)}.${advice}`);
}

/**
 * Sets up a new database in one transaction, and gives how many migrations that took. Gives undefined if it was set up
 * before.
 */
async function setUpIfNew(db: Database, tools: MigrationTools, migrations: Migration[]): Promise<number | undefined> {
  const isNew = async (sql: Sql): Promise<boolean> => (await readLedger(sql, migrations)).version === 0;
  try {
    if (!(await isNew(db))) return undefined;
    return await db.transaction(async (tx) => {
      await lockLedger(tx);
      return (await isNew(tx)) ? migrateInside(tx, tools, migrations) : undefined;
    });
  } catch (error) {
    throw failure('set up the database', error, codeOf(error) === '42P07' ? ' Give Kith a database of its own.' : '');
  }
}

/**
 * Brings the database up to date, and gives the number of migrations applied. One that is up to date is only read.
 * `db` must have no time limit, and must add no statement of its own to a query.
 */
export async function migrate(
  db: Database,
  tools: MigrationTools,
  log: Log = SILENT,
  migrations: Migration[] = MIGRATIONS,
): Promise<number> {
  const applied = await setUpIfNew(db, tools, migrations);
  if (applied !== undefined) return applied;
  const { pending } = await readLedger(db, migrations);
  for (const { version, oldestCode, parts } of pending) {
    const stop = (at: string) => (error: unknown) =>
      Promise.reject(failure(at, error, ' What was done is kept, and the next start goes on from there.'));
    await withLedger(db, log, (tx) => beginMigration(tx, { version, oldestCode, parts })).catch(
      stop(`begin migration ${version}`),
    );
    for (const part of parts)
      await finishPart(db, version, part, tools, log).catch(stop(`finish migration ${version} at ${part.name}`));
  }
  return pending.length;
}
