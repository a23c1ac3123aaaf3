/** A run of text as PDF.js gives it. */
interface Item {
  str: string;
  transform: number[];
  width: number;
  hasEOL: boolean;
}

export interface Line {
  text: string;
  /** The size of the font that the line's longest run is set in. */
  size: number;
  /** The height of that run's baseline above the foot of the page. */
  y: number;
  /** Whether it has a wide gap or a row of dots, as a row of a table or of a table of contents has. */
  isRow?: boolean;
}

/** A line at a page's edge is a header or a footer once this many pages have it. */
const RUNNING_PAGES = 3;

/** Some fonts map a Chinese character to the radical that looks the same, which no search would match. */
const RADICALS = /[\u2f00-\u2fd5]/g;

const LEADER = /(?: ?\.){6,100} ?/g;

/** Joins a page's runs into lines, in the order that the PDF has them. */
export function linesOf(items: Item[]): Line[] {
  const lines: Line[] = [];
  let line: Line = { text: '', size: 0, y: 0 };
  let longest = 0;
  function endLine(): void {
    const text = line.text.replace(/\s+/g, ' ').replace(RADICALS, (radical) => radical.normalize('NFKC'));
    const short = text.replace(LEADER, ' … ');
    if (longest > 0) lines.push({ ...line, text: short.trim(), isRow: line.isRow || short !== text });
    line = { text: '', size: 0, y: 0 };
    longest = 0;
  }
  for (const { str, transform, width, hasEOL } of items) {
    const [, , c = 0, d = 0, x = 0, y = 0] = transform;
    const size = Math.hypot(c, d) || 1;
    const { length } = str.trim();
    // The height is measured along the letters' own upright, so that a page on its side reads like any other.
    const height = (x * c + y * d) / size;
    if (length > 0 && longest > 0 && Math.abs(height - line.y) > 2 * Math.max(size, line.size)) endLine();
    if (length === 0 && longest > 3 && width > 2 * line.size) line.isRow = true;
    line.text += str;
    if (length > longest) {
      longest = length;
      line.size = Math.round(size * 2) / 2;
      line.y = height;
    }
    if (hasEOL) endLine();
  }
  endLine();
  return lines;
}

/** Returns the font size in which most of the text is set. */
export function bodySizeOf(pages: Line[][]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of pages.flat()) lengths.set(size, (lengths.get(size) ?? 0) + text.length);
  return [...lengths].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}

/** Returns a page's top and bottom lines, where they stand apart from the rest. */
function edgesOf(lines: Line[]): Line[] {
  const downwards = lines.toSorted((a, b) => b.y - a.y);
  return [downwards, downwards.toReversed()].flatMap((inwards) => {
    const [edge] = inwards;
    if (!edge) return [];
    const inner = inwards.findIndex(({ y }) => Math.abs(y - edge.y) > 2);
    const next = inwards[inner];
    return next && Math.abs(next.y - edge.y) > 1.8 * edge.size ? inwards.slice(0, inner) : [];
  });
}

/** Returns what a line has in common with its repeats: its place and text, in which one number may follow the page's. */
function keysOf({ text, y }: Line, page: number): string[] {
  if (text.length > 200) return [];
  const counted = Array.from(
    text.matchAll(/\d+/g),
    ({ 0: digits, index }) => `${text.slice(0, index)}\n${Number(digits) - page}\n${text.slice(index + digits.length)}`,
  );
  return [text, ...counted].map((each) => `${Math.round(y)} ${each}`);
}

/** Removes page numbers, and the repeats of each header and footer. Words stay on the first page that has them. */
export function withoutRunningLines(pages: Line[][]): Line[][] {
  const bodySize = bodySizeOf(pages);
  const repeats = new Map<string, Line[]>();
  for (const [page, lines] of pages.entries())
    for (const line of edgesOf(lines).filter(({ size }) => size <= bodySize + 1))
      for (const key of keysOf(line, page)) {
        const same = repeats.get(key) ?? [];
        same.push(line);
        repeats.set(key, same);
      }
  const running = new Set(
    [...repeats.values()]
      .filter((same) => same.length >= RUNNING_PAGES)
      .flatMap((same) => same.filter(({ text }, index) => index > 0 || !/\p{L}/u.test(text))),
  );
  return pages.map((lines) => lines.filter((line) => !running.has(line)));
}
