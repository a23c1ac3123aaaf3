import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

export interface ClockSkew {
  process: string;
  /** How far its machine's clock is ahead of the database's. Below 0, it is behind. */
  aheadMs: number;
}

const NOW = '(extract(epoch from clock_timestamp()) * 1000)::bigint';

/** A process that has not repeated its report for this long has ended. */
const CURRENT = `seen_at > ${NOW} - 30000`;

export async function databaseTime(sql: Sql): Promise<Instant> {
  const [row] = await sql.query<{ now: Instant }>(`select ${NOW} as now`);
  return row?.now ?? 0;
}

export async function reportSkew(sql: Sql, { process, aheadMs }: ClockSkew): Promise<void> {
  await sql.query(
    `with ended as (delete from clock_skews where process <> $1 and not ${CURRENT})
     insert into clock_skews values ($1, $2, ${NOW})
     on conflict (process) do update set ahead_ms = excluded.ahead_ms, seen_at = excluded.seen_at`,
    [process, aheadMs],
  );
}

export async function withdrawSkew(sql: Sql, process: string): Promise<void> {
  await sql.query('delete from clock_skews where process = $1', [process]);
}

/** Lists the skews that running processes have reported. A database that is not migrated yet has none. */
export async function listSkews(sql: Sql): Promise<ClockSkew[]> {
  if ((await sql.query("select where to_regclass('clock_skews') is null")).length > 0) return [];
  return sql.query(`select process, ahead_ms from clock_skews where ${CURRENT} order by process`);
}
