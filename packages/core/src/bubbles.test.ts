import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_BUBBLES, toBubbles } from './bubbles.ts';
import { sentencesOf } from './sentences.ts';

test.each([
  ['menu is at https://cafe.example/m?d=2.5. come?', ['menu is at https://cafe.example/m?d=2.5.', 'come?']],
  ['她说“走吧！”然后就走了。', ['她说“走吧！”然后就走了。']],
  ['她说：“走吧！”。然后呢？好。', ['她说：“走吧！”。', '然后呢？', '好。']],
  ['ugh (╯°□°)╯︵ ┻━┻ fine (¬_¬. ) ok', ['ugh (╯°□°)╯︵ ┻━┻ fine (¬_¬. ) ok']],
  ['so cute! 👩‍👩‍👧‍👦 see you', ['so cute! 👩‍👩‍👧‍👦', 'see you']],
  ['try:\n```js\na(). b();\n\nc();\n```\nworks?', ['try:', '```js\na(). b();\n\nc();\n```', 'works?']],
  ['Dr. Kim paid 3.50', ['Dr. Kim paid 3.50']],
  ...[
    '看了《你好！李焕英》',
    '【注意！重要】',
    '本当に？って思った。',
    'en EE. UU. desde mayo',
    'Ud. sabe',
    'on Jan. 5th',
    '2026. 12. 25. 에 만나',
    "she said 'no way. never.'",
  ].map((text) => [text, [text]]),
  ['我在读 The Little Prince', ['我在读 The Little Prince']],
  ['well... maybe. at 5 p.m. then', ['well... maybe.', 'at 5 p.m. then']],
  ['밥 먹었어? 나는 아직.', ['밥 먹었어?', '나는 아직.']],
])('%s', (text, bubbles) => {
  expect(sentencesOf(text)).toEqual(bubbles);
});

const FILLER = 'and then there was a great deal more to say about all of it '.repeat(2);

test.each([
  'Wir sehen uns am 12. März im Park.',
  'Я живу на ул. Мира, д. 5.',
  'Er rief „Komm her! Sofort!“ und ging.',
  'Er rief »Komm her! Sofort!« und ging.',
  'Vivo en la Avda. Libertad, cerca del Gral. Paz.',
  'Er wohnt in der Hauptstr. Nummer 5 seit Ludwig XVIII. König war.',
  'Se on 3. kerroksessa.',
])('%s is not cut, alone or in a long message', (text) => {
  expect(toBubbles([text])).toEqual([text]);
  expect(toBubbles([`${FILLER}! ${text}`])).toEqual([`${FILLER}!`, text]);
});

test("a model's short message stays whole, and its line breaks are its own bubbles", () => {
  expect(toBubbles(['oh no! what happened? tell me everything.'])).toHaveLength(1);
  expect(toBubbles([`oh no! really?\n  ${FILLER}today. Anyway`])).toEqual([
    'oh no! really?',
    `${FILLER}today.`,
    'Anyway',
  ]);
});

test('16,000 sentences become a few bubbles with nothing lost', () => {
  const text = 'Go! '.repeat(16_000).trim();
  const bubbles = toBubbles([text]);
  expect([bubbles.length, bubbles.join(' ')]).toEqual([MAX_BUBBLES, text]);
});

test('more bubbles than the cap are merged with no word or punctuation lost', () => {
  const text = 'One.\nTwo!\nThree?\nFour.\nFive.\nSix.\nSeven, eight.\nNine.';
  const bubbles = toBubbles([text]);
  expect(bubbles).toHaveLength(MAX_BUBBLES);
  expect(bubbles.join('\n')).toBe(text);
});

test('splitting and merging never lose, add or reorder text, and never cut a character', () => {
  const marks = fc.constantFrom(
    '. ',
    '! ',
    '?',
    '。',
    '“',
    '”',
    '"',
    '(',
    ')',
    '\n',
    ' ',
    '```',
    'Dr.',
    'https://a.example/b.c',
    '👩‍👩‍👧',
    'é',
    'word',
    '猫',
    FILLER,
  );
  const message = fc.array(
    fc.oneof({ weight: 4, arbitrary: marks }, { weight: 1, arbitrary: fc.string({ unit: 'grapheme', maxLength: 4 }) }),
    { maxLength: 40 },
  );
  const style = fc.record({ split: fc.boolean(), max: fc.integer({ min: 1, max: 8 }) });
  const ink = (texts) => texts.join('').replace(/\s/g, '');
  const property = fc.property(
    fc.array(
      message.map((parts) => parts.join('')),
      { maxLength: 8 },
    ),
    style,
    (messages, how) => {
      const bubbles = toBubbles(messages, how);
      expect(ink(bubbles)).toBe(ink(messages));
      expect(bubbles.length).toBeLessThanOrEqual(how.max);
      for (const bubble of bubbles)
        expect(bubble !== '' && bubble === bubble.trim() && bubble.isWellFormed()).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
