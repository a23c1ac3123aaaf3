export const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

/** Gives camelCase keys to a row that Postgres sent as JSON. */
export function camel<T>(row: object): T {
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [camelCase(name), value])) as T;
}
