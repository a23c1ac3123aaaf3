// Texts of a given length that are hard on parsers and text rules.
import { seededRandom } from '@kith/testkit';

/** Makes an input of about this size. The same size always gives the same input. */
export type Maker = (size: number) => string;

/** `unit` over and over, between a start and an end. A rule that looks ahead from each unit takes quadratic time on it. */
export const repeated =
  (unit: string, start = '', end = ''): Maker =>
  (size) =>
    start + unit.repeat(Math.floor((size - start.length - end.length) / unit.length)) + end;

/** Units that all differ, so that no cache or set helps. */
export const numbered =
  (unit: (word: string) => string, start = '', end = ''): Maker =>
  (size) => {
    const units: string[] = [];
    for (let room = size - start.length - end.length; ; ) {
      const next = unit(wordFor(units.length));
      room -= next.length;
      if (room < 0) return start + units.join('') + end;
      units.push(next);
    }
  };

/** A different word of seven letters for each number. */
export const wordFor = (number: number): string =>
  (26 ** 6 + ((number * 7919) % 26 ** 6))
    .toString(26)
    .replace(/\d/g, (digit) => String.fromCharCode('q'.charCodeAt(0) + Number(digit)));

/** What any text rule may meet. */
export const ANY_TEXT: Record<string, Maker> = {
  spaces: repeated(' ', 'a', 'a'),
  'line breaks': repeated('\n', 'a', 'a'),
  'one word': repeated('a'),
  'distinct words': numbered((word) => `${word} `),
  'short sentences': repeated('Ok. '),
  'full stops': repeated('.', 'a'),
  'combining marks': repeated('\u0301\u0316', 'a'),
  'characters that normalize to eighteen': repeated('\ufdfa'),
  'Chinese without stops': repeated('我想去'),
  'joined emoji': repeated('👩\u200d'),
  'lone surrogates': repeated('\ud83d'),
};

/** Repetitions of a few of the pieces that a rule looks for, drawn from the seed. */
export function drawn(pieces: string[], seed: number, count: number): Record<string, Maker> {
  const random = seededRandom(seed);
  const some = (least: number): string =>
    Array.from({ length: least + Math.floor(3 * random()) }, () => pieces[Math.floor(random() * pieces.length)]).join(
      '',
    );
  const shapes = Array.from({ length: count }, () => [some(1), some(0), some(0)] as const);
  return Object.fromEntries(shapes.map((shape) => [JSON.stringify(shape), repeated(...shape)]));
}
