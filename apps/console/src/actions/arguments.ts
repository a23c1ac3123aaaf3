/** Writes each argument of a call as text. The names stay as the action's own schema has them. */
export const argumentsOf = (given: object): Record<string, string> =>
  Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );

export const argumentsLine = (given: object): string =>
  Object.entries(argumentsOf(given))
    .map(([name, value]) => `${name}: ${value}`)
    .join(' · ');
