type Writable<Row> = { -readonly [Field in keyof Row]: Row[Field] };

/**
 * Changes the read-only state of a locked conversation or of its participants. Each file of this folder owns some of
 * those fields, and the linter lets no other file import this function.
 *
 * @package
 */
export function change<Row extends object>(row: Row, fields: Partial<Writable<Row>>): void {
  Object.assign(row, fields);
}
