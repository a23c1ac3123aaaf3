// What a prompt takes of lists that come best first.

/** Takes from two lists in turn, so that a prompt which is cut keeps the best of both. */
export const inTurns = <T>(first: T[], second: T[]): T[] =>
  [...first.entries(), ...second.entries()].sort(([a], [b]) => a - b).map(([, item]) => item);

/** Keeps the first items up to this many tokens. The best one stays in any case, and so does one that takes none. */
export function withinTokens<T>(items: T[], room: number, tokensOf: (item: T) => number): T[] {
  let used = 0;
  return items.filter((item) => {
    const tokens = tokensOf(item);
    used += tokens;
    return tokens === 0 || used === tokens || used <= room;
  });
}
