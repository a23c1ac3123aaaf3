import type { Metadata } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/** Gives the `state` schemas of those of these personas that have one, by their keys. */
export async function stateSchemasOf(sql: Sql, personaKeys: string[]): Promise<Map<string, Metadata>> {
  const text = 'select key, state from personas where key = any($1)';
  const rows = await sql.query<{ key: string; state: Metadata | null }>(text, [personaKeys]);
  return new Map(rows.flatMap(({ key, state }) => (state ? [[key, state] as const] : [])));
}
