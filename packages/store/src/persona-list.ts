import type { Instant } from '@kith/contracts';
import { foldName, type Life } from '@kith/core';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { type LifeColumns, lifeColumns, lifeWindow, toLife } from './lives.ts';
import { WHOLE_PERSONA_COLUMNS, type WholePersona, WITH_PROFILE } from './personas.ts';

export interface PersonaFilter {
  personaIds?: string[] | undefined;
  keys?: string[] | undefined;
  /** A part of the name or the id, whatever its case and accents. */
  search?: string | undefined;
  afterKey?: string | undefined;
}

/** Gives a list's conditions. Its first values are the `lifeWindow`, and the limit as $4. */
function conditionsOf({ personaIds, keys, search, afterKey }: PersonaFilter, now: Instant, limit: number): Conditions {
  const where = new Conditions([...lifeWindow(now), limit])
    .add('p.key > ?', afterKey)
    .add('p.key = any(?)', keys)
    .add('p.id = any(?)', personaIds)
    .add('strpos(p.search_text, ?) > 0', search && foldName(search));
  if (!search || personaIds) return where;
  // A search goes through the narrow indexes `persona_names` and `long_persona_names`, and not through the table.
  const keysOf = (length: string): string =>
    `(select key from personas p where octet_length(search_text) ${length} and ${where} order by key limit $4)`;
  return new Conditions(where.values).also(`p.key = any(array(${keysOf('<= 2000')} union all ${keysOf('> 2000')}))`);
}

export async function listPersonas(
  sql: Sql,
  filter: PersonaFilter,
  now: Instant,
  limit: number,
): Promise<{ persona: WholePersona; life: Life }[]> {
  const where = conditionsOf(filter, now, limit);
  const rows = await sql.query<WholePersona & LifeColumns>(
    `select ${WHOLE_PERSONA_COLUMNS}, ${lifeColumns('null')} from ${WITH_PROFILE} where ${where} order by p.key limit $4`,
    where.values,
  );
  return rows.map(({ plans, overrides, calendar, ...persona }) => ({
    persona,
    life: toLife({ ...persona, plans, overrides, calendar }),
  }));
}

/** Lists the same personas as `listPersonas`, with only what their presence depends on. */
export async function listLives(
  sql: Sql,
  filter: PersonaFilter,
  now: Instant,
  limit: number,
): Promise<{ key: string; life: Life }[]> {
  const where = conditionsOf(filter, now, limit);
  const rows = await sql.query<LifeColumns & { key: string }>(
    `select key, ${lifeColumns('null')} from personas p where ${where} order by p.key limit $4`,
    where.values,
  );
  return rows.map((row) => ({ key: row.key, life: toLife(row) }));
}
