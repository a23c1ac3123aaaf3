import { USUAL } from './against-floor.ts';
import { withFloor } from './floor.ts';
import { Load } from './load.ts';
import { totalOf } from './machine.ts';
import { populate } from './population.ts';
import { type Finding, figure, figures } from './report.ts';
import { type Rig, type Subject, withRig } from './rig.ts';

const TURNS = 2000;

/** Running totals, by the servers' own accounts. */
async function totals({ postgres, redis }: Rig): Promise<Record<string, number>> {
  const [row] = await postgres.query<object>(
    `select sum(calls) filter (where query !~* '^(begin|commit)') as queries,
       pg_snapshot_xmax(pg_current_snapshot())::text as commits, (pg_current_wal_lsn() - '0/0') / 1000 as "KB of WAL",
       pg_database_size(current_database()) / 1000.0 as "KB stored" from pg_stat_statements`,
  );
  const calls = (text: unknown, name: string): number =>
    [...String(text).matchAll(new RegExp(`cmdstat_${name}:calls=(\\d+)`, 'g'))].reduce(
      (sum, [, count]) => sum + Number(count),
      0,
    );
  const stats = await redis.command('info', 'commandstats');
  return {
    ...Object.fromEntries(Object.entries(row ?? {}).map(([name, total]) => [name, Number(total)])),
    'Redis calls': calls(stats, '(?:eval|evalsha|bzpopmin)'),
    "Redis commands, scripts' included": calls(stats, '\\w+'),
  };
}

async function listCostliest({ postgres }: Rig): Promise<void> {
  const rows = await postgres.query<{ line: string }>(
    `select format('%5s µs %5s calls  %s', round(total_exec_time * 1000 / $1), round(calls / $1::numeric, 2), left(regexp_replace(query, '\\s+', ' ', 'g'), 110)) as line
     from pg_stat_statements order by total_exec_time desc limit 25`,
    [TURNS],
  );
  console.log(rows.map(({ line }) => `  ${line}`).join('\n'));
}

/** Gives the KB of each table with its indexes, once Postgres has rewritten it without old versions of rows. */
async function packedSizes({ postgres }: Rig): Promise<Map<string, number>> {
  await postgres.query('vacuum full');
  const rows = await postgres.query<{ name: string; kb: number }>(
    'select relname as name, pg_total_relation_size(relid) / 1000::float8 as kb from pg_stat_user_tables order by 1',
  );
  return new Map(rows.map(({ name, kb }) => [name, kb]));
}

/** Shows where the bytes of a turn lie. Tables that grow by less than 50 bytes a turn are left out. */
async function packed(rig: Rig, load: Load): Promise<Finding> {
  const before = await packedSizes(rig);
  await load.rate(TURNS);
  const grown = [...(await packedSizes(rig))].map(
    ([name, kb]) => [name, (kb - (before.get(name) ?? 0)) / TURNS] as const,
  );
  const each = Object.fromEntries(grown.filter(([, kb]) => kb >= 0.05));
  return { measure: 'A turn, KB stored after a full vacuum', result: `${figure(totalOf(each))} (${figures(each)})` };
}

/** What a turn asks of the servers, the sweeps and other chores included. Also lists Kith's costliest statements. */
export function counts(): Promise<Finding[]> {
  return withRig({ postgresSettings: ['shared_preload_libraries=pg_stat_statements'] }, async (rig) => {
    await rig.postgres.query('create extension pg_stat_statements');
    const chats = await populate(rig, USUAL);
    async function count(name: string, subject: Subject): Promise<Finding> {
      const load = new Load(rig, subject, chats);
      await load.rate(TURNS);
      await rig.postgres.query('select pg_stat_statements_reset()');
      const before = await totals(rig);
      // Few at a time, so that a statement's time is its own and not a wait for a core.
      await load.rate(TURNS, 2);
      const each = Object.fromEntries(
        Object.entries(await totals(rig)).map(([what, total]) => [what, (total - (before[what] ?? 0)) / TURNS]),
      );
      const target = { reach: 'at most 5 KB stored', met: Number(each['KB stored']) <= 5 };
      return { measure: `A turn, ${name}`, result: figures(each), ...(subject === rig && { target }) };
    }
    const findings = [await withFloor(rig, (floor) => count('floor', floor)), await count('Kith', rig)];
    await listCostliest(rig);
    return [...findings, await packed(rig, new Load(rig, rig, chats))];
  });
}
