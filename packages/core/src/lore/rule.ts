// Decides which entries of lore the latest messages call up.
import { type Lore, patternIn } from '@kith/contracts';
import type { RE2JS } from 're2js';
import { PATTERN_TEXT, placeOfPattern } from './patterns.ts';
import { placeOfWords, type Scan } from './words.ts';

/** One call may do this much work, which takes some tens of milliseconds at worst. `effortOf` has the unit. */
const MOST_EFFORT = 1_000_000;

/** An entry that fired, with the key that fired it. */
export type Fired<Entry> = Entry & { key: string };

/** Says how far into the messages a key stands, as `placeOfPattern` does. */
type Finder = (key: string) => number | undefined | null;

const keysOf = ({ keys, secondaryKeys = [] }: Lore): string[] => [...keys, ...secondaryKeys];

/** Estimates the work of looking for a key, in the steps that a pattern's matcher takes for one character. */
function effortOf(key: string, { text }: Scan): number {
  const pattern = patternIn(key);
  return pattern ? pattern.size * (100 + Math.min(text.length, PATTERN_TEXT)) : 10 * key.length + text.length / 20;
}

function secondariesAllow({ secondaryKeys = [], secondaryLogic = 'any' }: Lore, find: Finder): boolean {
  if (secondaryKeys.length === 0) return true;
  const places = secondaryKeys.map(find);
  // A key that could not be tested might have kept the entry out.
  if (places.includes(null)) return false;
  const found = places.filter((place) => place !== undefined).length;
  const [any, all] = [found > 0, found === secondaryKeys.length];
  return { any, all, not_any: !any, not_all: !all }[secondaryLogic];
}

/** Gives the key that fires an entry and its place, or undefined if the entry does not fire. The latest key counts. */
function firing(lore: Lore, find: Finder): { key: string; place: number } | undefined {
  const [latest] = lore.keys
    .map((key) => ({ key, place: find(key) ?? -1 }))
    .filter(({ place }) => place >= 0)
    .sort((a, b) => b.place - a.place);
  return latest && secondariesAllow(lore, find) ? latest : undefined;
}

function finderOf({ caseSensitive = false }: Lore, scan: Scan, re2: typeof RE2JS | undefined): Finder {
  return (key) => {
    const pattern = patternIn(key);
    if (!pattern) return placeOfWords(key, scan, caseSensitive);
    return re2 ? placeOfPattern(re2, pattern, scan.text.slice(-PATTERN_TEXT)) : null;
  };
}

/**
 * Gives the entries that fire on the latest messages, those whose key came up last first. `untested` counts the entries
 * for which the work allowed did not suffice, and those do not fire. It is async only to load RE2 if a key needs it.
 */
export async function firedAmong<Entry extends { lore: Lore | null }>(
  entries: Entry[],
  scan: Scan,
): Promise<{ fired: Fired<Entry>[]; untested: number }> {
  const found: { entry: Entry; key: string; place: number }[] = [];
  let [effortLeft, untested] = [MOST_EFFORT, 0];
  let re2: typeof RE2JS | undefined;
  for (const entry of entries) {
    const { lore } = entry;
    if (!lore || lore.disabled) continue;
    const effort = keysOf(lore).reduce((sum, key) => sum + effortOf(key, scan), 0);
    if (effort > effortLeft) {
      untested++;
      continue;
    }
    effortLeft -= effort;
    if (!re2 && keysOf(lore).some(patternIn)) re2 = (await import('re2js')).RE2JS;
    const fires = firing(lore, finderOf(lore, scan, re2));
    if (fires) found.push({ entry, ...fires });
  }
  return { fired: found.sort((a, b) => b.place - a.place).map(({ entry, key }) => ({ ...entry, key })), untested };
}
