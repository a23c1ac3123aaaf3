import { sentencesOf } from './sentences.ts';

/** Splits a long text into pieces of at most `max` characters, cut between paragraphs or sentences where it can be. */
export function inPieces(text: string, max: number): string[] {
  const sentencesIn = (paragraph: string): string[] => sentencesOf(paragraph).map((sentence) => `${sentence} `);
  const hardCut = (part: string): string[] =>
    part.length <= max ? [part] : (part.match(new RegExp(`[^]{1,${max >> 1}}`, 'gu')) ?? []);
  const parts = text
    .split(/(?<=\n)/)
    .flatMap((paragraph) => (paragraph.length <= max ? [paragraph] : sentencesIn(paragraph).flatMap(hardCut)));
  const pieces = [''];
  for (const part of parts) {
    if ((pieces.at(-1) as string).length + part.length > max) pieces.push('');
    pieces[pieces.length - 1] += part;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}
