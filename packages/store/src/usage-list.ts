// Lists usage in groups. A page sums only the stretch of `usage_days` that its groups lie in.
import { isDeepStrictEqual } from 'node:util';
import type { UsageGroup, UsageQuery, UsageRow, Visibility } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { USAGE_FIGURES, USAGE_SUMS } from './usage.ts';

type Query = Omit<UsageQuery, 'cursor' | 'limit'> & Visibility;

/** A page starts `offset` groups past the first that has these values of the leading columns, or past the very first. */
export interface UsagePlace {
  from: string[];
  offset: number;
}

const SHOWN: Record<UsageGroup, string> = {
  day: 'day',
  persona: 'persona_id',
  user: "nullif(user_id, '') as user_id",
  purpose: 'purpose',
  model: 'model',
  variant: "nullif(variant, '') as variant",
};

const LEADING = { day: 'day', personaId: 'persona_id', userId: 'user_id' };

/** Gives the first fields of the list's order, as far as an index has that order. */
export function leadingFields({ groupBy }: Query): (keyof typeof LEADING)[] {
  if (groupBy.includes('day')) return groupBy.includes('persona') ? ['day', 'personaId'] : ['day'];
  if (groupBy.includes('persona')) return ['personaId'];
  return groupBy.includes('user') ? ['userId'] : [];
}

/** Gives the place of the page that follows these rows. */
export function placeAfter(query: Query, { from, offset }: UsagePlace, rows: UsageRow[]): UsagePlace {
  const fields = leadingFields(query);
  const last = fields.map((field) => rows.at(-1)?.[field]);
  const alike = rows.filter((row) => fields.every((field, at) => row[field] === last[at])).length;
  const hasMoved = alike < rows.length && last.every((value) => typeof value === 'string');
  return hasMoved ? { from: last, offset: alike } : { from, offset: offset + rows.length };
}

/** Each test with `<>` follows from the one before it, and is there to match the condition of a partial index. */
const conditionsOf = (query: Query, values?: unknown[]): Conditions =>
  new Conditions(values)
    .add('day >= ?', query.from)
    .add('day <= ?', query.until)
    .add('persona_id = ?', query.personaId)
    .add('persona_id = any(?)', query.personaIds)
    .add("user_id = ? and user_id <> ''", query.userId)
    .add(`purpose = ? ${query.purpose === 'conversation' ? '' : "and purpose <> 'conversation'"}`, query.purpose)
    .add("variant = ? and variant <> ''", query.variant);

const leadingColumns = (query: Query): string[] => leadingFields(query).map((field) => LEADING[field]);

const compared = (columns: string[], operator: string): string =>
  `(${columns}) ${operator} (${columns.map(() => '?')})`;

/** Gives the end of a query that reads `usage_days` in an index's order. No such index has the calls with no user. */
function inOrderFrom(query: Query, from: string[], values: unknown[]): string {
  const columns = leadingColumns(query);
  const where = conditionsOf(query, values).add(compared(columns, '>='), ...from);
  if (columns[0] === 'user_id') where.also("user_id <> ''");
  return `from usage_days where ${where} order by ${columns}`;
}

/** Keeps the rows whose leading columns lie between two bounds. An empty bound is none. */
function within(query: Query, from: string[], through: string[], values?: unknown[]): Conditions {
  const columns = leadingColumns(query);
  const where = conditionsOf(query, values).add(compared(columns, '<='), ...through);
  if (columns[0] !== 'user_id') return where.add(compared(columns, '>='), ...from);
  // The calls with no user come last.
  if (through.length === 0) return where.add("(user_id >= ? or user_id = '')", ...from);
  return where.add('user_id >= ?', ...from).also("user_id <> ''");
}

/** Sums the rows of a source, and those of the log, that meet the conditions. */
function sum(
  sql: Sql,
  source: string,
  query: Query,
  where: Conditions,
  offset: number,
  limit: number,
): Promise<UsageRow[]> {
  const groups = Object.entries(SHOWN).flatMap(([group, column]) =>
    query.groupBy.includes(group as UsageGroup) ? column : [],
  );
  const names = groups.map((column) => column.split(' ').at(-1));
  const rowsOf = (table: string): string => `select ${[...groups, ...USAGE_FIGURES]} from ${table} where ${where}`;
  return sql.query(
    `select ${[...names, USAGE_SUMS]} from (${rowsOf(source)} union all ${rowsOf('usage_log')}) parts
     ${names.length > 0 ? `group by ${names} order by ${names}` : ''}
     offset $${where.values.push(offset)} limit $${where.values.push(limit)}`,
    where.values,
  );
}

/** A stretch that has too few groups for the page is made this many times as long. */
const GROWTH = 8;

export async function listUsage(
  sql: Sql,
  query: Query,
  { from, offset }: UsagePlace,
  limit: number,
): Promise<UsageRow[]> {
  const { groupBy, personaId, personaIds, userId } = query;
  const isByOwner = groupBy.includes('persona') || groupBy.includes('user');
  const needsDays = isByOwner || (personaId ?? personaIds ?? userId) !== undefined;
  // A stretch saves nothing for one user, who has few rows.
  const hasStretches = needsDays && userId === undefined && leadingColumns(query).length > 0;
  for (let count = GROWTH * (offset + limit); hasStretches; count *= GROWTH) {
    const values: unknown[] = [count];
    const inOrder = inOrderFrom(query, from, values);
    const ofEnd = [...values];
    const end = (): Promise<object[]> =>
      sql.query(`select ${leadingColumns(query)} ${inOrder} offset $1::bigint - 1 limit 1`, ofEnd);
    const [last] = await end();
    if (!last) break;
    const stretch = `(select * ${inOrder} fetch first $1 rows with ties) stretch`;
    const rows = await sum(sql, stretch, query, within(query, from, Object.values(last), values), offset, limit);
    // A roll-up meanwhile may have pushed rows out of the stretch, which then gave only a part of their sums.
    if (rows.length === limit && isDeepStrictEqual(await end(), [last])) return rows;
  }
  return sum(sql, needsDays ? 'usage_days' : 'usage_totals', query, within(query, from, []), offset, limit);
}
