import pg from 'pg';
import { camelCase } from '../database/camel.ts';

export const INT8 = 20;

export interface Field {
  name: string;
  dataTypeID: number;
}

type Row = Record<string, unknown>;
export type RowReader = (values: (string | null)[]) => Row;

function partReader(fields: Field[], prefix: string): RowReader {
  const columns = fields.flatMap(({ name, dataTypeID }, at) => {
    if (!name.startsWith(prefix) || name.includes('.', prefix.length)) return [];
    const parse: (text: string) => unknown = dataTypeID === INT8 ? Number : pg.types.getTypeParser(dataTypeID);
    return { at, parse, key: camelCase(name.slice(prefix.length)) };
  });
  const blank: Row = { ...Object.fromEntries(columns.map(({ key }) => [key, null])) };
  return (values) => {
    const row = { ...blank };
    for (const { at, key, parse } of columns) {
      const text = values[at];
      if (typeof text === 'string') row[key] = parse(text);
    }
    return row;
  };
}

/**
 * Reads rows with camelCase keys, and with numbers for `bigint` columns. Columns named "part.column" make an object
 * under `part`, which is null if its first column is. That costs Postgres a fraction of what `to_jsonb` does.
 */
export function rowReader(fields: Field[]): RowReader {
  const own = partReader(fields, '');
  const parts = [...new Set(fields.flatMap(({ name }) => /^\w+\./.exec(name) ?? []))].map((prefix) => ({
    key: prefix.slice(0, -1),
    first: fields.findIndex(({ name }) => name.startsWith(prefix)),
    read: partReader(fields, prefix),
  }));
  return (values) => {
    const row = own(values);
    for (const { key, first, read } of parts) row[key] = values[first] === null ? null : read(values);
    return row;
  };
}

/** Reads rows as `pg` does. */
export function plainRowReader(fields: Field[]): RowReader {
  const columns = fields.map(({ name, dataTypeID }) => ({ name, parse: pg.types.getTypeParser(dataTypeID) }));
  return (values) => {
    const row: Row = {};
    for (const [at, { name, parse }] of columns.entries()) row[name] = values[at] === null ? null : parse(values[at]);
    return row;
  };
}
