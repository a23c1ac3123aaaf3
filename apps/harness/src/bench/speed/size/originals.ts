// Finds the rows that a scene leaves. It goes by the catalog and by ids, so a new table needs no line here.
import type { ThrowawayPostgres } from '@kith/testkit';

/** One of Kith's ids, or one of IdentityDB's. */
export const ID = /(?<![0-9a-z])[a-z]+_[0-9a-z]{12}[0-9a-f]{12}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

export interface Column {
  name: string;
  type: string;
  /** The sequence that gives its default, unless it is an identity. */
  sequence: string | null;
  /** The table and column whose numbers it has: its own as an identity or a position, or those that it refers to. */
  counter: string | null;
}

export interface Table {
  name: string;
  columns: Column[];
}

/** Each value of a row as text, in the order of the table's columns. */
export type Row = (string | null)[];

export interface Original {
  /** The ids that the scene has made or chosen. */
  ids: Set<string>;
  rows: Map<Table, Row[]>;
  /** The numbers that it has taken of each counter, in order. */
  numbers: Map<string, string[]>;
}

export function readTables(postgres: ThrowawayPostgres): Promise<Table[]> {
  return postgres.query(
    `select relname as name, json_agg(json_build_object('name', quote_ident(attname), 'type', format_type(atttypid, atttypmod),
       'sequence', (select substring(pg_get_expr(adbin, adrelid) from '^nextval\\(''(\\w+)') from pg_attrdef where adrelid = t.oid and adnum = attnum),
       'counter', case when attidentity <> '' or (relname, attname) = ('events', 'position') then relname || '.' || attname else (
         select confrelid::regclass || '.' || target.attname from pg_constraint
           join pg_attribute target on target.attrelid = confrelid and target.attnum = confkey[1] and target.attidentity <> ''
         where conrelid = t.oid and conkey[1] = a.attnum) end) order by attnum) as columns
     from pg_class t join pg_attribute a on attrelid = t.oid and attnum > 0 and not attisdropped and attgenerated = ''
     where relkind = 'r' and relnamespace = current_schema()::regnamespace group by relname`,
  );
}

export async function readRows(postgres: ThrowawayPostgres, tables: Table[]): Promise<Map<Table, Row[]>> {
  const ofEach = tables.map(
    ({ name, columns }) =>
      `select '${name}' as name, array[${columns.map((c) => `${c.name}::text`)}] as row from ${name}`,
  );
  const all = await postgres.query<{ name: string; row: Row }>(ofEach.join(' union all '));
  return new Map(tables.map((table) => [table, all.filter(({ name }) => name === table.name).map(({ row }) => row)]));
}

const idsIn = (rows: Map<Table, Row[]>): string[] => [...rows.values()].join().match(ID) ?? [];

export const ownsCounter = (table: Table, { name, counter }: Column): boolean =>
  counter === `${table.name}.${name.replaceAll('"', '')}`;

/** Picks the rows that have `chosenId` or an id that is new since `before`, and then those that refer to one by number. */
export function originalOf(chosenId: string, before: Map<Table, Row[]>, after: Map<Table, Row[]>): Original {
  const old = new Set(idsIn(before));
  const ids = new Set([chosenId, ...idsIn(after).filter((id) => !old.has(id))]);
  const hasId = (row: Row): boolean => [...ids].some((id) => row.some((value) => value?.includes(id)));

  const numbers = new Map<string, string[]>();
  for (const [table, rows] of after)
    for (const [at, column] of table.columns.entries()) {
      const taken = ownsCounter(table, column) ? rows.filter(hasId).flatMap((row) => row[at] ?? []) : [];
      if (column.counter && taken.length > 0)
        numbers.set(
          column.counter,
          taken.sort((a, b) => Number(a) - Number(b)),
        );
    }
  const hasNumber = ({ columns }: Table, row: Row): boolean =>
    columns.some(({ counter }, at) => numbers.get(counter ?? '')?.includes(row[at] ?? ''));
  const own = [...after].map(
    ([table, rows]) => [table, rows.filter((row) => hasId(row) || hasNumber(table, row))] as const,
  );
  return { ids, numbers, rows: new Map(own) };
}
