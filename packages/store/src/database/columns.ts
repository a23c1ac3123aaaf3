export interface Columns<Row> {
  names: string;
  places: string;
  /** The number of the first parameter after these. */
  next: number;
  of(row: Row): unknown[];
  /** By column name, for `jsonb_populate_recordset`. */
  record(row: Row): Record<string, unknown>;
}

/** A wide row's columns, parameters and values from one list of its fields, so that the three cannot drift apart. */
export function columnsOf<Row>(list: string, firstPlace: number): Columns<Row> {
  const fields = list.split(/\s+/).map((field) => ({ key: field.replace(':json', ''), json: field.endsWith(':json') }));
  const names = fields.map(({ key }) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
  return {
    names: names.join(', '),
    record: (row) => Object.fromEntries(fields.map(({ key }, index) => [names[index], row[key as keyof Row]])),
    places: fields.map((_, index) => `$${firstPlace + index}`).join(', '),
    next: firstPlace + fields.length,
    of: (row) =>
      fields.map(({ key, json }) => {
        const value = row[key as keyof Row];
        return json && value !== null ? JSON.stringify(value) : value;
      }),
  };
}
