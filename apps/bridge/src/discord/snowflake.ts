// A Discord id holds the time at which it was made, above its lowest 22 bits.

const EPOCH_MS = 1_420_070_400_000;

export const isSnowflake = (id: string): boolean => /^\d{17,20}$/.test(id);

export const timeOf = (id: string): number => Number(BigInt(id) >> 22n) + EPOCH_MS;

/** Gives the greatest id that can have been made before this time. */
export const idBefore = (at: number): string => String((BigInt(Math.max(1, Math.floor(at) - EPOCH_MS)) << 22n) - 1n);

export const oldestFirst = (a: { id: string }, b: { id: string }): number => Number(BigInt(a.id) - BigInt(b.id));
