// `kith_migrations` has a row for each migration that has begun, and `kith_migration_parts` says how far each part has come.
import { KithError } from '@kith/contracts';
import type { Sql, Transaction } from '../database/database.ts';
import type { Migration, Part } from './migration.ts';

export interface PendingMigration extends Migration {
  version: number;
}

export interface Ledger {
  /** The last migration that has begun, or 0. It can be past those that this code knows. */
  version: number;
  /** The migrations that are not finished, each with only the parts that are left. */
  pending: PendingMigration[];
}

export interface PartState {
  done: boolean;
  lastKey: string;
  claimed: boolean;
}

/**
 * Takes the migrations' lock. It ends with its transaction, so it works behind a pooler, and a killed process leaves
 * none.
 */
export async function lockLedger(tx: Transaction): Promise<void> {
  await tx.query("select pg_advisory_xact_lock(hashtext('kith'), 0)");
}

/**
 * Tells whether a table exists. `to_regclass` would not do: it answers from a cache, and misses a table that was made
 * while this transaction waited for the lock.
 */
async function hasTable(sql: Sql, table: string): Promise<boolean> {
  const text = 'select from pg_tables where tablename = $1 and schemaname = any(current_schemas(false))';
  return (await sql.query(text, [table])).length > 0;
}

async function rowsOf<Row>(sql: Sql, table: string): Promise<Row[]> {
  return (await hasTable(sql, table)) ? sql.query<Row>(`select * from ${table}`) : [];
}

/**
 * Reads which migrations are pending. It changes nothing, and throws if the schema is one that this code may not run
 * on.
 */
export async function readLedger(sql: Sql, migrations: Migration[]): Promise<Ledger> {
  const begun = await rowsOf<{ version: number; oldestCode?: number | null }>(sql, 'kith_migrations');
  const version = begun.length;
  const oldestCode = Math.max(0, ...begun.map((row) => row.oldestCode ?? row.version));
  if (oldestCode > migrations.length) {
    throw new KithError(
      'database_unusable',
      `The database is at version ${version}, which needs a Kith that knows version ${oldestCode}. This one knows only ${migrations.length}. Upgrade Kith.`,
    );
  }
  const parts = await rowsOf<{ version: number; name: string; done: boolean }>(sql, 'kith_migration_parts');
  // The first release kept no parts, and applied its one migration whole.
  const isDone = (of: number, { name }: Part): boolean =>
    of === 1 ? version > 0 : parts.some((row) => row.version === of && row.name === name && row.done);
  const pending = migrations
    .map((each, at) => ({ ...each, version: at + 1, parts: each.parts.filter((part) => !isDone(at + 1, part)) }))
    .filter((each) => each.version > version || each.parts.length > 0);
  return { version, pending };
}

const TABLES = `
create table if not exists kith_migrations (version integer primary key);
alter table kith_migrations add column if not exists oldest_code integer;
create table kith_migration_parts (
  version integer not null,
  name text not null,
  done boolean not null default false,
  last_key text not null default '', -- of a backfill
  claimed_until timestamptz, -- of an index, by the database's clock
  primary key (version, name)
)`;

/** Records a migration before its first part, so that code which is too old for it never starts on half of it. */
export async function beginMigration(tx: Transaction, { version, oldestCode, parts }: PendingMigration): Promise<void> {
  if (!(await hasTable(tx, 'kith_migration_parts'))) await tx.connection.query(TABLES);
  await tx.query('insert into kith_migrations values ($1, $2) on conflict do nothing', [version, oldestCode]);
  await tx.query(
    'insert into kith_migration_parts (version, name) select $1, unnest($2::text[]) on conflict do nothing',
    [version, parts.map(({ name }) => name)],
  );
}

export async function readPart(tx: Transaction, version: number, { name }: Part): Promise<PartState> {
  const [state] = await tx.query<PartState>(
    `select done, last_key, coalesce(claimed_until > clock_timestamp(), false) as claimed
     from kith_migration_parts where version = $1 and name = $2`,
    [version, name],
  );
  if (!state) throw new Error(`The part ${name} of migration ${version} has not begun.`);
  return state;
}

/** Stores the key at which a backfill goes on. Without a key, the part is done. */
export async function savePart(tx: Transaction, version: number, { name }: Part, lastKey?: string): Promise<void> {
  await tx.query('update kith_migration_parts set done = $3, last_key = $4 where version = $1 and name = $2', [
    version,
    name,
    lastKey === undefined,
    lastKey ?? '',
  ]);
}

export async function claimPart(sql: Sql, version: number, { name }: Part, seconds: number): Promise<void> {
  await sql.query(
    'update kith_migration_parts set claimed_until = clock_timestamp() + make_interval(secs => $3) where version = $1 and name = $2',
    [version, name, seconds],
  );
}
