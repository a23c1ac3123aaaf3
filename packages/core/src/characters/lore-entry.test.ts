import { Lore, PersonaFile } from '@kith/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loreWarnings, readCharacter, readLoreEntry, writeCharacter } from './index.ts';

const bytesOf = (value) => new TextEncoder().encode(JSON.stringify(value));

test("an entry reads the same from SillyTavern's World Info and from a card that it exported", () => {
  const shared = { comment: 'Cellar', content: 'A door.', selective: true };
  const world = {
    ...shared,
    key: ['C++'],
    keysecondary: ['day'],
    selectiveLogic: 2,
    caseSensitive: true,
    disable: true,
  };
  const extensions = { display_index: 0, selectiveLogic: 2, case_sensitive: true, probability: 100, sticky: 0 };
  const card = { ...shared, keys: ['C++'], secondary_keys: ['day'], enabled: false, use_regex: true, extensions };
  const lore = {
    keys: ['C++'],
    secondaryKeys: ['day'],
    secondaryLogic: 'not_any',
    caseSensitive: true,
    disabled: true,
  };
  const entry = { text: 'A door.', title: 'Cellar', lore, constant: false, warnings: [] };
  expect([readLoreEntry(world), readLoreEntry(card)]).toEqual([entry, entry]);
});

test.each([
  [{ keys: 'a, b' }, { keys: ['a', 'b'] }],
  [{ keys: [] }, null],
  [{ constant: true }, null],
  [{ secondary_keys: ['b'], selective: false }, { keys: ['a'] }],
  [
    { secondary_keys: ['b'], selectiveLogic: 1 },
    { keys: ['a'], secondaryKeys: ['b'], secondaryLogic: 'not_all' },
  ],
  [
    { secondary_keys: ['b'], selectiveLogic: 3 },
    { keys: ['a'], secondaryKeys: ['b'], secondaryLogic: 'all' },
  ],
  [{ keys: ['a', 'b/c|d', '/e/'], use_regex: true }, { keys: ['a', '/b\\/c|d/i', '/e/'] }],
  [{ content: '@@dont_activate\nx' }, { keys: ['a'], disabled: true }],
  [{ content: '@@dont_activate\n@@activate\nx' }, null],
  [{ content: '@@additional_keys b,c\nx' }, { keys: ['a'], secondaryKeys: ['b', 'c'] }],
  [{ content: '@@exclude_keys b\n@@@activate\nx' }, { keys: ['a'], secondaryKeys: ['b'], secondaryLogic: 'not_any' }],
])('%j is read with no warning', (fields, lore) => {
  const entry = readLoreEntry({ keys: ['a'], content: 'x', ...fields });
  expect([entry.text, entry.lore, entry.warnings]).toEqual(['x', lore, []]);
});

test.each([
  [{ keys: ['a', '/(?=b)/'] }, 'linear time', undefined],
  [{ keys: ['/(/'] }, 'not a valid regular expression', true],
  [{ keysecondary: ['/(?=b)/'], selectiveLogic: 2 }, 'were disabled', true],
  [{ keys: ['{{user}}'] }, '{{user}} in a key', undefined],
  [{ content: '@@depth 4\nx' }, '@@depth is ignored', undefined],
  [{ content: '@@exclude_keys b\nx', secondary_keys: ['c'] }, 'several lists', undefined],
  [{ probability: 30 }, 'probability is ignored', undefined],
  [{ extensions: { cooldown: 2 } }, 'cooldown', undefined],
])('%j is read with a warning', (fields, words, disabled) => {
  const entry = readLoreEntry({ keys: ['a'], content: 'x', ...fields });
  expect(loreWarnings([entry, entry]).find((warning) => warning.includes(words))).toMatch(/: 2\.$/);
  expect(entry.lore?.disabled).toBe(disabled);
});

test('whatever an entry holds, its lore is valid', () => {
  const keys = fc.oneof(fc.jsonValue(), fc.array(fc.string({ unit: fc.constantFrom(...'/\\([a]){2}?=, ') })));
  fc.assert(
    fc.property(fc.record({ keys, secondary_keys: keys, use_regex: fc.boolean(), selectiveLogic: keys }), (entry) => {
      expect(Lore.nullable().safeParse(readLoreEntry(entry).lore).error).toBeUndefined();
    }),
    { numRuns: 500 },
  );
});

const LORE = [
  {
    text: 'A door.',
    keys: ['C++', '/cell(ar)?/i'],
    secondaryKeys: ['day'],
    secondaryLogic: 'not_all',
    caseSensitive: true,
  },
  { text: 'A well.', keys: [], disabled: true, pinned: true },
];
const cardOf = (lore) =>
  JSON.parse(
    new TextDecoder().decode(
      writeCharacter(PersonaFile.parse({ displayName: 'Odile', seed: 'A baker.', lore }), 'card'),
    ),
  );

test("lore comes back from a card, also from one that has lost Kith's extension", () => {
  const card = cardOf(LORE);
  expect(readCharacter(bytesOf(card))).toMatchObject({ file: { facts: [], lore: LORE }, warnings: [] });
  card.data.extensions = {};
  expect(readCharacter(bytesOf(card))).toMatchObject({ file: { facts: LORE }, warnings: [] });
});

test('a pinned fact with keys is not constant in a card, and a key that another app changed is taken', () => {
  const card = cardOf([{ text: 'A key.', keys: ['mat'], pinned: true }, ...LORE]);
  const [entry] = card.data.character_book.entries;
  expect(entry.constant).toBe(false);
  entry.keys = ['pot'];
  expect(readCharacter(bytesOf(card)).file).toMatchObject({ facts: [{ text: 'A key.', keys: ['pot'] }], lore: LORE });
});

test.each([
  [{ lore: [{ text: 'x' }] }, 'lore.0.keys'],
  [{ facts: [{ text: 'x', secondaryKeys: ['a'] }] }, 'facts.0.secondaryKeys'],
  [{ generated: { facts: [{ text: 'x', keys: ['a'] }] } }, 'generated.facts.0'],
])("Kith's own file with %j is refused", (fields, path) => {
  const { error } = PersonaFile.safeParse({ displayName: 'Odile', seed: 'A baker.', ...fields });
  expect(error?.issues.map((issue) => issue.path.join('.'))).toEqual([path]);
});
