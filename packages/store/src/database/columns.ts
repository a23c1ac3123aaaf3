export interface Columns<Row> {
  names: string;
  places: string;
  /** The number of the first parameter after these. */
  next: number;
  of(row: Row): unknown[];
  /** Selects them from `table` as the object `part` of a row. */
  as(part: string, table: string): string;
  /** By column name, for `jsonb_populate_recordset`. */
  record(row: Row): Record<string, unknown>;
}

/**
 * A wide row's columns, parameters and values from one list of its fields, so that the three cannot drift apart. A field
 * may name its type, as in `at:bigint`. One of JSON must, and in a mergeable statement so must any that is not text.
 */
export function columnsOf<Row>(list: string, firstPlace: number): Columns<Row> {
  const fields = list.split(/\s+/).map((field) => {
    const [key = '', type] = field.split(':');
    return { key, cast: type ? `::${type}` : '', json: type?.startsWith('json') };
  });
  const names = fields.map(({ key }) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
  return {
    names: names.join(', '),
    as: (part, table) => names.map((name) => `${table}.${name} as "${part}.${name}"`).join(', '),
    record: (row) => Object.fromEntries(fields.map(({ key }, index) => [names[index], row[key as keyof Row]])),
    places: fields.map(({ cast }, index) => `$${firstPlace + index}${cast}`).join(', '),
    next: firstPlace + fields.length,
    of: (row) =>
      fields.map(({ key, json }) => {
        const value = row[key as keyof Row];
        return json && value !== null ? JSON.stringify(value) : value;
      }),
  };
}
