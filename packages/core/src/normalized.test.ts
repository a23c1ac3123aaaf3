import { expect, test } from 'vitest';
import { normalized } from './normalized.ts';

const FORMS = ['NFC', 'NFD', 'NFKC', 'NFKD'] as const;

test.each(FORMS)('%s of ordinary text is what String.normalize gives', (form) => {
  const text = 'Vie\u0323\u0302t ｶﾞｲﾄﾞ 한국어 ﬁancée क्षत्रिय 👩🏽‍❤️‍👨🏻';
  expect(normalized(text, form)).toBe(text.normalize(form));
});

test.each(['\u0301\u0323', '\uff9e\u0334', '\u{1d165}\u0334'])(
  'a long run of %j is cut, and what follows stays',
  (marks) => {
    expect(normalized(`x${marks.repeat(8000)} end`, 'NFKD')).toBe(`x${marks.repeat(15)} end`.normalize('NFKD'));
  },
);

test('every character that decomposes into something that is reordered counts as a mark', () => {
  // U+0345 has the highest combining class, so any other mark moves in front of it.
  const isReordered = (char: string): boolean => !`\u0345${char}`.normalize('NFKD').startsWith('\u0345');
  const reordered = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code)).filter(isReordered);
  expect(reordered.length).toBeGreaterThan(900);
  const uncut = reordered.filter((char) => normalized(char.repeat(31), 'NFKD') !== char.repeat(30).normalize('NFKD'));
  expect(uncut).toEqual([]);
});
