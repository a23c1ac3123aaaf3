/**
 * Gives a join condition that Postgres can only meet by looking `value` up in the column's index. With a plain `=`, a
 * plan that was made while the table was empty may read the whole index instead.
 */
export const lookUp = (column: string, value: string): string => `${column} = any(array[${value}])`;
