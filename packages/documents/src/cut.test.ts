import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut } from './cut.ts';

const textsOf = (...texts: string[]) => cut(texts.map((text) => ({ text }))).map(({ text }) => text);
const squeezed = (texts: string[]) => texts.join('').replace(/\s/g, '');

test('no text is lost or reordered, and no passage is too long or holds half a character', () => {
  const unit = fc.constantFrom(
    'word ',
    'End. ',
    'x',
    '\n',
    '\n\n',
    '。',
    '港',
    '😀',
    '\u0301',
    '"',
    '(',
    ' ',
    '```',
    '1. ',
  );
  const run = fc.tuple(unit, fc.integer({ min: 1, max: 1500 })).map(([each, count]) => each.repeat(count));
  const paragraph = fc.array(fc.oneof(unit, run), { maxLength: 12 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(paragraph, { maxLength: 5 }), (paragraphs) => {
      const texts = textsOf(...paragraphs);
      expect(squeezed(texts)).toBe(squeezed(paragraphs));
      expect(texts.filter((text) => !text || text.length > 1200 || !text.isWellFormed())).toEqual([]);
    }),
  );
});

test('short paragraphs join up to 800 characters', () => {
  const [a, b, c] = ['a'.repeat(399), 'b'.repeat(399), 'c'];
  expect(textsOf(a, b, c)).toEqual([`${a}\n\n${b}`, c]);
});

test.each([
  ['English', 'Dr. Ames rows to the island at dawn. ', /^Dr\. .*dawn\.$/s],
  ['wrapped lines', 'The ferry leaves\nwhen the bell rings. ', /^The .*rings\.$/s],
  ['Japanese', '港は夜に閉まります。', /^港.*。$/],
  ['a list', '1. Coil the rope\n', /^1\. .*rope$/s],
  ['emoji', '👩‍👩‍👧', /^(?:👩‍👩‍👧)+$/u],
])('a long paragraph is cut at a natural place: %s', (_, unit, whole) => {
  const texts = textsOf(unit.repeat(400));
  expect(texts.length).toBeGreaterThan(2);
  for (const text of texts) expect(text).toMatch(whole);
});

test('a heading with nothing under it, or one too long to repeat, is kept as text', () => {
  const long = 'long '.repeat(60).trim();
  const passages = cut([
    { level: 1, text: 'Boats' },
    { level: 2, text: 'Ketch' },
    { level: 2, text: 'Yawl' },
    { level: 3, text: long },
    { level: 1, text: 'End' },
  ]);
  expect(passages.map(({ heading, text }) => [heading, text])).toEqual([
    ['Boats > Ketch', 'Ketch'],
    ['Boats > Yawl', long],
    ['End', 'End'],
  ]);
});

test('100,000 passages are allowed, and one more is not', () => {
  const pages = (length: number) => Array.from({ length }, (_, page) => ({ text: 'a', page }));
  expect(cut(pages(100_000))).toHaveLength(100_000);
  expect(() => cut(pages(100_001))).toThrow('more than 100000 passages');
});
