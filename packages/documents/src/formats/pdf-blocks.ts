import { sentencesOf } from '@kith/core';
import type { Block } from '../blocks.ts';
import { bodySizeOf, type Line } from './pdf-lines.ts';

/** Text is a heading if its font is this much larger than the body's. */
const HEADING_SCALE = 1.15;

/** Lines are in different paragraphs if they are this much further apart than lines usually are. */
const PARAGRAPH_SPACING = 1.2;

/** The rest of a sentence that runs over a page's end is looked for in this many characters. */
const MAX_CARRIED = 400;

const LIST_ITEM = /^(?:[•◦▪‣●○■*–-]|\d{1,3}[.)]) /;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303fー\uff00-\uff60]/u;
const BROKEN_WORD = /(\p{L}{1,40})([-\u2010\u00ad])$/u;

/** Returns the usual distance between two lines of a paragraph, in font sizes. */
function leadingOf(pages: Line[][]): number {
  const distances = pages
    .flatMap((lines) => lines.map((line, index) => ((lines[index - 1]?.y ?? line.y) - line.y) / line.size))
    .filter((distance) => distance > 0.8 && distance < 2.6)
    .sort((a, b) => a - b);
  return distances[Math.floor(distances.length / 4)] ?? 1.2;
}

/** Returns the words that the text has whole within a line, hyphenated ones included. */
function wordsOf(pages: Line[][]): Set<string> {
  const words = new Set<string>();
  let continues = false;
  for (const { text } of pages.flat()) {
    const found = text.toLowerCase().match(/[\p{L}-]+/gu) ?? [];
    for (const word of found.slice(continues ? 1 : 0)) words.add(word);
    continues = BROKEN_WORD.test(text.slice(-2));
  }
  return words;
}

/** Returns a line's end as it stands before the next line. The document's other words say if a hyphen is the word's own. */
function joinable(line: string, next: string, words: Set<string>): string {
  const [, head, hyphen] = BROKEN_WORD.exec(line.slice(-41)) ?? [];
  if (!head) {
    if (LIST_ITEM.test(next)) return `${line}\n`;
    return UNSPACED.test(line.slice(-1)) && UNSPACED.test(next.charAt(0)) ? line : `${line} `;
  }
  const start = head.toLowerCase();
  const tail = /^\p{L}+/u.exec(next)?.[0] ?? '';
  const end = tail.toLowerCase();
  if (hyphen === '\u00ad' || (end && words.has(start + end))) return line.slice(0, -1);
  const isOwn = !/^\p{Ll}/u.test(tail) || words.has(`${start}-${end}`) || (words.has(start) && words.has(end));
  return isOwn ? line : line.slice(0, -1);
}

function joined(lines: Line[], words: Set<string>): string {
  const parts = lines.map(({ text, isRow }, index) => {
    const next = lines[index + 1];
    if (!next) return text;
    return (isRow || next.isRow) && !/^\p{Ll}/u.test(next.text) ? `${text}\n` : joinable(text, next.text, words);
  });
  return parts.join('');
}

function paragraphsOf(lines: Line[], leading: number): Line[][] {
  const paragraphs: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const last = lines[index - 1];
    const drop = last ? (last.y - line.y) / line.size : 0;
    // A line above the last one starts a new column, where the sentence may go on.
    const follows = drop < -1 ? /^\p{Ll}/u.test(line.text) : drop <= leading * PARAGRAPH_SPACING;
    if (last && follows && Math.abs(last.size - line.size) <= 1) paragraphs.at(-1)?.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/** Joins lines into paragraphs and headings. A sentence that runs over a page's end stays on the page where it starts. */
export function blocksOfPages(pages: Line[][]): Block[] {
  const bodySize = bodySizeOf(pages);
  const leading = leadingOf(pages);
  const words = wordsOf(pages);
  const blocks: Block[] = [];
  for (const [index, lines] of pages.entries()) {
    const page = index + 1;
    for (const paragraph of paragraphsOf(lines, leading)) {
      const size = paragraph[0]?.size ?? 0;
      const text = joined(paragraph, words);
      const last = blocks.at(-1);
      if (size >= bodySize * HEADING_SCALE && /\p{L}{2}/u.test(text)) blocks.push({ level: -size, text, page });
      else if (last?.page === page - 1 && !('level' in last) && runsOn(last.text, text)) {
        const [rest = ''] = sentencesOf(text.slice(0, MAX_CARRIED).replace(/(?<=.{300}) \S*$/, ''));
        last.text = joinable(last.text, rest, words) + rest;
        blocks.push({ text: text.slice(rest.length), page });
      } else blocks.push({ text, page });
    }
  }
  return blocks;
}

const runsOn = (text: string, next: string): boolean =>
  /[\p{L},\u2010-]$/u.test(text.slice(-2)) && /^\p{Ll}/u.test(next);
