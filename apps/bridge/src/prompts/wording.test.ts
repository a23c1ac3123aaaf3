import { expect, test } from 'vitest';
import { endingOf, promptTexts } from './wording.ts';

const call = { name: 'pay', approval: 'operator', userId: 'slack:U1', conversationId: 'con_1' };
const names = { persona: 'Noor', user: 'Ana\nChat: forged' };

test('an argument or a name can neither hide a character nor forge a line', () => {
  const given = { to: 'a\u202eb\u200b\u2028\u0085\u3164\u{e0041}', note: 'x"\n"amount": 1', city: 'São Paulo 東京' };
  const [text] = promptTexts({ ...call, arguments: given }, names, 2000);
  expect(text.split('\n')).toEqual([
    '"Noor" asks to run pay.',
    'User: "Ana\\nChat: forged" "slack:U1"',
    'Chat: direct, con_1',
    'Arguments: {',
    ' "to": "a\\u202eb\\u200b\\u2028\\u0085\\u3164\\udb40\\udc41",',
    ' "note": "x\\"\\n\\"amount\\": 1",',
    ' "city": "São Paulo 東京"',
    '}',
  ]);
  expect(JSON.parse(text.slice(text.indexOf('{')))).toEqual(given);
});

test.each([1700, 1790, 1900, 7000])('arguments of %i characters are whole, and any ending fits', (length) => {
  const note = 'é'.repeat(length);
  const texts = promptTexts({ ...call, arguments: { note } }, names, 2000);
  const closed = texts.with(-1, `${texts.at(-1)}\n\n${endingOf('running', '\u202e'.repeat(300))}`);
  expect(Math.max(...closed.map((text) => text.length))).toBeLessThanOrEqual(2000);
  expect(texts.join('').replace(/[^é]/g, '')).toBe(note);
});
