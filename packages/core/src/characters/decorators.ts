// A V3 decorator is a line of a lorebook entry that tells a front end when and where to use the entry.

const DECORATOR = /^[ \t]{0,8}@@(@?)(\w{0,40})(.*)\n?/gm;
const KNOWN = ['activate', 'dont_activate', 'additional_keys', 'exclude_keys'];

export interface Decorated {
  text: string;
  /** The values of the decorators that Kith knows, by name. The first of a name counts. */
  known: Map<string, string>;
  ignored: string[];
}

/** Takes the decorators out of a text. One with a third `@` is a fallback, and counts if the one before it is unknown. */
export function readDecorators(content: string): Decorated {
  const known = new Map<string, string>();
  const ignored = new Set<string>();
  let isSettled = false;
  const text = content.replace(DECORATOR, (_, fallback: string, written: string, value: string) => {
    if (fallback && isSettled) return '';
    const name = written.toLowerCase();
    isSettled = KNOWN.includes(name);
    if (!isSettled) ignored.add(name);
    else if (!known.has(name)) known.set(name, value.trim());
    return '';
  });
  return { text: text.trim(), known, ignored: [...ignored] };
}
