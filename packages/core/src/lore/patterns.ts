import { forRe2, type KeyPattern, nativeOf } from '@kith/contracts';
import type { RE2JS } from 're2js';

/** A pattern is matched against this many of the last characters of the latest messages. */
export const PATTERN_TEXT = 1000;

const MOST_COMPILED = 500;
const compiled = new Map<string, RE2JS | null>();

function compile(re2: typeof RE2JS, { source, flags }: KeyPattern): RE2JS | null {
  const modes = (flags.includes('i') ? re2.CASE_INSENSITIVE : 0) | (flags.includes('m') ? re2.MULTILINE : 0);
  try {
    return re2.compile(re2.translateRegExp(forRe2(nativeOf(source).source, flags.includes('s'))), modes);
  } catch {
    return null;
  }
}

/** Says how far into a text a pattern first matches, from 0 to 1. Gives undefined for no match, and null if RE2 refuses it. */
export function placeOfPattern(re2: typeof RE2JS, pattern: KeyPattern, text: string): number | undefined | null {
  const name = `${pattern.flags}/${pattern.source}`;
  if (!compiled.has(name)) {
    if (compiled.size >= MOST_COMPILED) compiled.clear();
    compiled.set(name, compile(re2, pattern));
  }
  const matcher = compiled.get(name)?.matcher(text);
  if (!matcher) return null;
  return matcher.find() ? matcher.start() / Math.max(1, text.length) : undefined;
}
