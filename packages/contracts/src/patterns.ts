// Regular expressions that others wrote are matched by RE2, in linear time. This file says which it can take, and how.

// RE2 reads `\s` as ASCII only, and lets `.` match more line ends than JavaScript does.
const SPACE = String.raw`\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const NOT_SPACE = String.raw`\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`;
const IN_CLASS: Record<string, string> = { '\\s': SPACE, '\\S': NOT_SPACE, '[': '\\[' };
const OUTSIDE: Record<string, string> = {
  '\\s': `[${SPACE}]`,
  '\\S': `[${NOT_SPACE}]`,
  '.': String.raw`[^\n\r\x{2028}\x{2029}]`,
  '[^]': `[${SPACE}${NOT_SPACE}]`,
  '[]': `[^${SPACE}${NOT_SPACE}]`,
};

/**
 * Matches what RE2 lacks or reads differently: look-arounds, back-references, escapes that mean something only to RE2,
 * halves of surrogate pairs, and a range that ends in a set.
 */
const BEYOND_RE2 = /\(\?<?[=!]|\\(?:[1-9kaACEQz]|u[dD][89a-fA-F]|[sS]-[^\]])|-\\[sS]/;

function inClass(set: string): string {
  return `[${set.slice(1).replace(/\\.|\[/gs, (part) => IN_CLASS[part] ?? part)}`;
}

/** Rewrites the sets that RE2 would read in another way than JavaScript does. */
export const forRe2 = (source: string, dotAll = false): string =>
  source.replace(
    /\\.|\[(?:\\.|[^\\\]])*\]|\./gs,
    (part) => OUTSIDE[dotAll && part === '.' ? '[^]' : part] ?? (part[0] === '[' ? inClass(part) : part),
  );

/**
 * Compiles a pattern with the `u` flag, or else without it: many real patterns, such as `[\w-.]`, are errors under that
 * flag.
 */
export function nativeOf(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}

/** Whether RE2 reads a pattern as JavaScript does. Without the `u` flag, `\p{L}` and `\u{41}` are plain letters. */
export const suitsRe2 = ({ source, unicode }: RegExp): boolean =>
  !BEYOND_RE2.test(source) && (unicode || !/\\(?:[pP]|[ux]\{)/.test(source));
