type JsonType = 'json' | 'jsonb';

/** The SQL types that can store a field of this TypeScript type. */
type SqlType<Field> = [Field] extends [string]
  ? 'text'
  : [Field] extends [number]
    ? 'int' | 'bigint'
    : [Field] extends [boolean]
      ? 'bool'
      : [Field] extends [string[]]
        ? 'text[]' | JsonType
        : JsonType;

/** The SQL type of every field of a row. A field that is missing here, or has the wrong type, does not compile. */
export type Columns<Row> = { [Field in keyof Row]-?: SqlType<NonNullable<Row[Field]>> };

/** The parts of a statement that name a row's columns, all in the same order. */
export interface ColumnList<Row> {
  /** Such as `user_name, paused`. */
  names: string;
  /** Such as `$2::text, $3::bool`, for `first` 2. */
  parameters(first: number): string;
  count: number;
  valuesOf(row: Row): unknown[];
  /** Selects the columns from `table` as the object `part` of a result's row. */
  as(part: string, table: string): string;
  /** The row by column name, for `jsonb_populate_recordset`. */
  recordOf(row: Row): Record<string, unknown>;
}

const snakeCase = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export function listColumns<Row>(columns: Columns<Row>): ColumnList<Row> {
  const all = Object.entries<string>(columns).map(([field, type]) => ({
    field: field as keyof Row,
    name: snakeCase(field),
    type,
    isJson: type.startsWith('json'),
  }));
  return {
    names: all.map(({ name }) => name).join(', '),
    parameters: (first) => all.map(({ type }, index) => `$${first + index}::${type}`).join(', '),
    count: all.length,
    valuesOf: (row) =>
      all.map(({ field, isJson }) => (isJson && row[field] !== null ? JSON.stringify(row[field]) : row[field])),
    as: (part, table) => all.map(({ name }) => `${table}.${name} as "${part}.${name}"`).join(', '),
    recordOf: (row) => Object.fromEntries(all.map(({ field, name }) => [name, row[field]])),
  };
}
