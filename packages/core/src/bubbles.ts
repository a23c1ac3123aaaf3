import { sentenceStarts } from './sentences.ts';

/** A reply has at most this many bubbles. Further ones are merged. */
export const MAX_BUBBLES = 6;

/** A line of up to this many characters stays whole. Three in four of people's texts are no longer. */
const LONG_LINE = 120;

/** A full stop after a number, a short word or a capitalized one may mark an ordinal or an abbreviation, in a language that no list covers. */
const DOUBTFUL_STOP =
  /(?:\p{N}|(?<![\p{L}\p{M}'’])(?:[\p{Lu}\p{Ll}]{1,4}|\p{Lu}\p{L}+|\p{sc=Cyrillic}{5}))\.[^\p{L}\p{N}\n]*$/u;

/** A bubble, with the white space that parted it from the one before. */
interface Piece {
  glue: string;
  text: string;
}

/**
 * Returns where to cut a text. A missed cut is harmless and a wrong one is not, so a line is cut only if it is long,
 * and only at a sure end.
 */
function cutPoints(text: string): number[] {
  let line = { start: 0, end: -1 };
  return sentenceStarts(text).filter((cut) => {
    if (cut > line.end) {
      const end = text.indexOf('\n', cut);
      line = { start: text.lastIndexOf('\n', cut - 1) + 1, end: end < 0 ? text.length : end };
    }
    const before = text.slice(Math.max(line.start, cut - 50), cut);
    return before.trim() === '' || (line.end - line.start > LONG_LINE && !DOUBTFUL_STOP.test(before));
  });
}

function piecesOf(message: string, { split }: BubbleStyle): Piece[] {
  const text = message.trim();
  const pieces: Piece[] = [];
  let glue = '\n';
  let from = 0;
  for (const cut of [...(split ? cutPoints(text) : []), text.length]) {
    const part = text.slice(from, cut);
    const kept = part.trimEnd();
    if (kept) pieces.push({ glue, text: kept });
    glue = part.slice(kept.length);
    from = cut;
  }
  return pieces;
}

const joined = (pieces: Piece[]): Piece => ({
  glue: pieces[0]?.glue ?? '',
  text: pieces.map(({ glue, text }, index) => (index === 0 ? text : glue + text)).join(''),
});

/** Joins the shortest neighbours until `max` are left. Very many are first joined in even runs, which keeps it linear. */
function merged(all: Piece[], max: number): Piece[] {
  const run = Math.max(1, Math.ceil(all.length / (8 * max)));
  const pieces = Array.from({ length: Math.ceil(all.length / run) }, (_, index) =>
    joined(all.slice(index * run, (index + 1) * run)),
  );
  while (pieces.length > max) {
    const sizes = pieces.slice(1).map((piece, before) => piece.text.length + (pieces[before] as Piece).text.length);
    const at = sizes.indexOf(Math.min(...sizes));
    pieces.splice(at, 2, joined(pieces.slice(at, at + 2)));
  }
  return pieces;
}

export interface BubbleStyle {
  /** If `split` is false, each of the model's messages stays one bubble, however long. */
  split: boolean;
  max: number;
}

/** Turns a model's messages into bubbles. No character but white space is lost, added or moved. */
export function toBubbles(messages: string[], style: BubbleStyle = { split: true, max: MAX_BUBBLES }): string[] {
  const pieces = messages.flatMap((message) => piecesOf(message, style));
  return merged(pieces, style.max).map((piece) => piece.text);
}
