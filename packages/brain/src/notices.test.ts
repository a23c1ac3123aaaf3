import { Config } from '@kith/contracts';
import { expect, test } from 'vitest';
import { disclosureText, roomDisclosureText } from './notices.ts';

const { safety } = Config.parse({});
const LOCALES = ['en', 'ko-KR', 'es', 'zh', 'ja', 'fr', 'de', 'pt-BR'];

test("a room's disclosure is short with 50 long names, and has its own words in each language", () => {
  const names = Array.from({ length: 50 }, (_, at) => `N${at}`.padEnd(256, 'x'));
  const texts = LOCALES.map((locale) => roomDisclosureText(safety, names, locale));
  expect(new Set(texts).size).toBe(LOCALES.length);
  for (const text of texts) {
    expect(text.length).toBeLessThan(1000);
    expect(text).toMatch(/N0x.*N18x.*31/);
  }
  expect(roomDisclosureText(safety, names, 'fi')).toBe(texts[0]);
});

test("a room of one persona has a direct chat's words, and an operator's wording gets the list", () => {
  expect(roomDisclosureText(safety, ['Mina'], 'es')).toBe(disclosureText(safety, 'Mina', 'es'));
  const own = { ...safety, disclosure: { default: 'AI here: {name}.' } };
  expect(roomDisclosureText(own, ['Mina', '$& {name}'], 'en')).toBe('AI here: Mina and $& {name}.');
});
