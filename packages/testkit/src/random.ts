import type { Random } from '@kith/contracts';

/** The same numbers for the same seed: a counter through MurmurHash3's finalizer. */
export function seededRandom(seed: number): Random {
  let counter = Math.imul(seed, 0x2545f491);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    const first = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
    return ((second ^ (second >>> 16)) >>> 0) / 2 ** 32;
  };
}
