import { forRe2, nativeOf, suitsRe2 } from '@kith/contracts';
import type { RE2JS } from 're2js';

/** What Ajv asks of a compiled pattern. It tells patterns apart by `toString`. */
export interface Pattern {
  test(text: string): boolean;
  toString(): string;
}

function linearOf(re2: typeof RE2JS, native: RegExp): Pattern | undefined {
  if (!suitsRe2(native)) return undefined;
  try {
    return re2.compile(re2.translateRegExp(forRe2(native.source)));
  } catch {
    return undefined;
  }
}

/**
 * A pattern of JSON Schema, matched in linear time by RE2. One that RE2 cannot express is matched by JavaScript, which
 * may backtrack, so the caller must bound the time. Throws if the source is no pattern.
 */
export function patternOf(re2: typeof RE2JS, source: string): Pattern {
  const native = nativeOf(source);
  let idle: Pattern | undefined;
  function test(text: string): boolean {
    const matcher = idle ?? linearOf(re2, native) ?? native;
    // RE2 builds its automaton while it matches, so a matcher that is stopped from outside is not used again.
    idle = undefined;
    const matches = matcher.test(text);
    idle = matcher;
    return matches;
  }
  return { test, toString: () => String(native) };
}
