import { sentencesOf } from '@kith/core';

/** Short paragraphs are joined up to this many characters, and a long one is cut near it. */
export const USUAL_SIZE = 800;
export const MAX_SIZE = 1200;

/** A cut leaves at least this much before it, which also keeps the number of cuts in proportion to the text. */
const MIN_SIZE = 200;

const graphemes = new Intl.Segmenter(undefined, { granularity: 'grapheme' });

const endsOf = (text: string, pattern: RegExp): number[] =>
  Array.from(text.matchAll(pattern), (match) => match.index + match[0].length);

function sentenceStarts(text: string): number[] {
  // A line that goes on in lower case was only wrapped.
  const unwrapped = text.replace(/\n(?= {0,8}\p{Ll})/gu, ' ');
  let end = 0;
  return sentencesOf(unwrapped).map((sentence) => {
    const start = unwrapped.indexOf(sentence, end);
    end = start + sentence.length;
    return start;
  });
}

/** The places where a text can be cut, from the best kind to the worst. */
const PLACES: ((text: string, target: number) => number[])[] = [
  (text) => endsOf(text, /\n\n/g),
  sentenceStarts,
  (text) => endsOf(text, /\n/g),
  (text) => endsOf(text, /[\s、，；]/g),
  (text, target) => [graphemes.segment(text).containing(target)?.index ?? 0],
];

function bestCut(window: string, target: number): number {
  for (const placesIn of PLACES) {
    const places = placesIn(window, target).filter((at) => at >= MIN_SIZE);
    if (places.length > 0)
      return places.reduce((best, at) => (Math.abs(at - target) < Math.abs(best - target) ? at : best));
  }
  return window.slice(0, target).isWellFormed() ? target : target - 1;
}

/** Splits a text into pieces of at most `max` characters. Each cut looks only that far ahead, so the time is linear. */
export function* split(text: string, max = MAX_SIZE): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const left = text.length - start;
    const target = Math.floor(Math.min((max * USUAL_SIZE) / MAX_SIZE, left / 2));
    const size = left <= max ? left : bestCut(text.slice(start, start + max), target);
    const piece = text.slice(start, start + size).trim();
    if (piece) yield piece;
    start += size;
  }
}
