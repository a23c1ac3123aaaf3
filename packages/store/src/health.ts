import type { Sql } from './database/database.ts';

export async function ping(sql: Sql): Promise<void> {
  await sql.query('select 1');
}
