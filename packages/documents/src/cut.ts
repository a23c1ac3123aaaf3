import { cleanText } from '@kith/contracts';
import type { Block, Heading, Paragraph } from './blocks.ts';
import { type DocumentPassage, tooLarge } from './document.ts';
import { MAX_PASSAGES } from './limits.ts';
import { MAX_SIZE, split, USUAL_SIZE } from './split.ts';

/** Every passage repeats its headings, so one that is longer or deeper than this is read as a paragraph. */
export const MAX_HEADING_SIZE = 200;
const MAX_HEADING_DEPTH = 7;

/** A table's first row is repeated in each of its passages, unless it is longer than this. */
const MAX_COLUMNS_SIZE = 400;

export function addPassage(passages: DocumentPassage[], passage: DocumentPassage): void {
  if (passages.push(passage) > MAX_PASSAGES) throw tooLarge(`The file has more than ${MAX_PASSAGES} passages`);
}

/** Cuts at every heading and page, and between paragraphs or sentences where a passage would grow too long. */
export function cut(blocks: Iterable<Block>): DocumentPassage[] {
  const passages: DocumentPassage[] = [];
  let above: Heading[] = [];
  let path: string | null = null;
  /** The passage that can take more text. It is null as long as the last heading has none. */
  let open: DocumentPassage | null = null;

  function addParagraph({ text, page, tight, columns }: Paragraph): void {
    for (const piece of split(cleanText(text))) {
      const gap = tight ? '\n' : '\n\n';
      if (open?.page === (page ?? null) && open.text.length + gap.length + piece.length <= USUAL_SIZE) {
        open.text += gap + piece;
        continue;
      }
      const repeats = columns && columns.length <= Math.min(MAX_COLUMNS_SIZE, MAX_SIZE - piece.length - 1);
      const start = repeats ? `${cleanText(columns)}\n${piece}` : piece;
      open = { text: start, heading: path, page: page ?? null, lore: null, constant: false };
      addPassage(passages, open);
    }
  }

  /** A heading with nothing under it would be in no passage, so it becomes the text of one. */
  function keepBareHeading(nextLevel: number): void {
    const last = above.at(-1);
    if (last && !open && last.level >= nextLevel) addParagraph(last);
  }

  function addHeading(heading: Heading): void {
    const text = cleanText(heading.text).replace(/\s+/g, ' ').trim();
    if (!text) return;
    const outer = above.filter(({ level }) => level < heading.level);
    if (text.length > MAX_HEADING_SIZE || outer.length >= MAX_HEADING_DEPTH) {
      addParagraph(heading);
      return;
    }
    keepBareHeading(heading.level);
    above = [...outer, { ...heading, text }];
    // A title is often the first heading too.
    path = [...new Set(above.map((each) => each.text))].join(' > ');
    open = null;
  }

  for (const block of blocks) {
    if ('level' in block) addHeading(block);
    else addParagraph(block);
  }
  keepBareHeading(Number.NEGATIVE_INFINITY);
  return passages;
}
