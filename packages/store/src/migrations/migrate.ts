import { KithError } from '@kith/contracts';
import type { Database, Transaction } from '../database/database.ts';
import { codeOf, describe } from '../database/errors.ts';
import { initial } from './0001-initial.ts';

/** A migration's version is its place in this list. A released one is never edited. */
const MIGRATIONS: ((tx: Transaction) => Promise<void>)[] = [initial];

async function applyMissing(tx: Transaction): Promise<number> {
  await tx.query("select pg_advisory_xact_lock(hashtext('kith'), 0)");
  await tx.query('create table if not exists kith_migrations (version integer primary key)');
  const version = (await tx.query('select version from kith_migrations')).length;
  if (version > MIGRATIONS.length) {
    throw new KithError(
      'database_unusable',
      `The database is at version ${version}, and this Kith knows only ${MIGRATIONS.length}. Upgrade Kith.`,
    );
  }
  for (const [index, migration] of MIGRATIONS.entries()) {
    if (index < version) continue;
    await migration(tx);
    await tx.query('insert into kith_migrations values ($1)', [index + 1]);
  }
  return MIGRATIONS.length - version;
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
