/** Gives the wait before another try: a quarter of a second at first, and twice as long after each failure. */
export const backoffMs = (failures: number, longestMs: number): number => Math.min(longestMs, 250 * 2 ** failures);
