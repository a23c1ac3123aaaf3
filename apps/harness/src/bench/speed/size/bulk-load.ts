// Adds millions of rows as a restore does: with no indexes, no triggers and no write-ahead log.
import type { ThrowawayPostgres } from '@kith/testkit';
import { progress } from '../report.ts';
import { ownsCounter, type Table } from './originals.ts';

const WHILE_LOADING = {
  wal_level: 'minimal',
  max_wal_senders: 0,
  autovacuum: 'off',
  jit: 'off',
  work_mem: '256MB',
  maintenance_work_mem: '512MB',
  max_parallel_maintenance_workers: 0,
  synchronize_seqscans: 'off',
  session_replication_role: 'replica',
};

/** Runs `work` on a server that is set up for loading. Afterwards the server has its default settings again. */
export async function whileLoading(postgres: ThrowawayPostgres, work: () => Promise<void>): Promise<void> {
  async function restart(): Promise<void> {
    await postgres.child?.end('SIGINT');
    await postgres.up();
  }
  for (const [name, value] of Object.entries(WHILE_LOADING))
    await postgres.query(`alter system set ${name} = '${value}'`);
  await restart();
  await work();
  await postgres.query('alter system reset all');
  await restart();
}

interface Structure {
  table: string;
  isReference: boolean;
  drop: string;
  create: string;
}

/** Lists the keys and indexes, with the foreign keys first. */
const STRUCTURES = `select conrelid::regclass::text as table, contype = 'f' as "isReference",
    format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
    format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as create
  from pg_constraint where contype in ('f', 'p', 'u') and connamespace = current_schema()::regnamespace
  union all select tablename, false, format('drop index %I', indexname), indexdef from pg_indexes
  where schemaname = current_schema() and indexname not in (select conname from pg_constraint) order by 2 desc`;

async function fill(postgres: ThrowawayPostgres, table: Table, rows: string): Promise<void> {
  const { name, columns } = table;
  const into = `insert into ${name} (${columns.map((column) => column.name)}) overriding system value`;
  // Postgres logs no row of a table that was emptied in the same transaction.
  await postgres.query(
    `create temp table kept as select ${columns.map((column) => column.name)} from ${name};
     truncate ${name}; ${into} table kept; ${into} ${rows}`,
  );
}

async function twoAtATime<T>(items: T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const left = items.values();
  async function takeNext(): Promise<void> {
    for (const item of left) await work(item);
  }
  await Promise.all([takeNext(), takeNext()]);
}

/**
 * Adds the rows of a query to each of some tables, two tables at a time. Unique keys are always checked, and foreign keys
 * with `checkReferences`.
 */
export async function bulkLoad(
  postgres: ThrowawayPostgres,
  queries: [Table, string | undefined][],
  { checkReferences }: { checkReferences: boolean },
): Promise<void> {
  const structures = await postgres.query<Structure>(STRUCTURES);
  await postgres.query(structures.map(({ drop }) => drop).join(';'));

  // The longest query has the most to write, so it starts first.
  const tables = queries.toSorted(([, a = ''], [, b = '']) => b.length - a.length);
  await twoAtATime(tables, async ([table, rows]) => {
    const started = performance.now();
    if (rows) await fill(postgres, table, rows);
    const own = structures.filter((each) => each.table === table.name && !each.isReference);
    const counters = table.columns
      .filter((column) => ownsCounter(table, column))
      .map(
        ({ name }) =>
          `select setval(pg_get_serial_sequence('${table.name}', '${name.replaceAll('"', '')}'), max(${name})) from ${table.name}`,
      );
    await postgres.query([...own.map(({ create }) => create), ...counters].join(';'));
    const seconds = Math.round((performance.now() - started) / 1000);
    if (seconds >= 10) progress(`${table.name} took ${seconds} s`);
  });
  // A vacuum marks no page as visible to all while another table's load is under way, so it comes after them all.
  await twoAtATime(tables, ([{ name }]) => postgres.query(`vacuum analyze ${name}`));

  const references = structures.filter(({ isReference }) => isReference);
  await postgres.query(references.map(({ create }) => `${create} ${checkReferences ? '' : 'not valid'}`).join(';'));
}
