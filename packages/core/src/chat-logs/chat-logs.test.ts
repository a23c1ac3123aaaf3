import { iso, LIMITS } from '@kith/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inOrder } from './dates.ts';
import { readChatLog } from './index.ts';

const NOW = Date.parse('2027-03-01T12:00:00Z');
const SETTINGS = { timezone: 'Europe/Berlin', hidden: false, names: { persona: 'Mina', user: null }, now: NOW };
const HEADER = { user_name: 'unused', character_name: 'unused', chat_metadata: {} };

const mina = (mes, more = {}) => ({
  name: 'Mina',
  is_user: false,
  send_date: '2024-01-01T10:00:00.000Z',
  mes,
  ...more,
});
const ana = (mes, more = {}) => mina(mes, { name: 'Ana', is_user: true, ...more });
const fileOf = (lines) => [HEADER, ...lines].map((line) => JSON.stringify(line)).join('\n');
const read = (lines, settings = {}) =>
  readChatLog(Buffer.from(Array.isArray(lines) ? fileOf(lines) : lines), { ...SETTINGS, ...settings });
const texts = ({ messages }) => messages.map(({ text }) => text);

test.each([
  ['June 19, 2023 2:20pm', '2023-06-19T12:20:00.000Z'],
  ['January 1, 2024 12:05am', '2023-12-31T23:05:00.000Z'],
  ['2023-6-5 @14h 56m 50s 82ms', '2023-06-05T12:56:50.082Z'],
  ['2024-7-12@01h31m37s', '2024-07-11T23:31:37.000Z'],
  ['2024-07-12@01h31m37s123ms', '2024-07-11T23:31:37.123Z'],
  ['2025-11-02T08:00:00.500Z', '2025-11-02T08:00:00.500Z'],
  ['2025-11-02T08:00:00+09:00', '2025-11-01T23:00:00.000Z'],
  ['2025-11-02 08:00:00+0900', '2025-11-01T23:00:00.000Z'],
  ['2025-11-02T08:00:00', '2025-11-02T07:00:00.000Z'],
  [1_680_000_000_000, '2023-03-28T10:40:00.000Z'],
  ['1680000000', '2023-03-28T10:40:00.000Z'],
  ...['February 30, 2024 1:00pm', '01/02/2024', '2030-01-01T00:00:00Z', null].map((date) => [date, iso(NOW)]),
])('the date %s is %s', (send_date, at) => {
  expect(iso(read([ana('hi', { send_date })]).messages[0].at)).toBe(at);
});

test('one wrong date moves no other, and times never go back', () => {
  expect(inOrder([90, 1, null, 2, 2, 0, 3], 7)).toEqual([1, 1, 1, 2, 2, 2, 3]);
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(20))), (times) => {
      const ordered = inOrder(times, 5);
      expect(ordered).toEqual(ordered.toSorted((a, b) => a - b));
      expect(inOrder(ordered, 5)).toEqual(ordered);
    }),
  );
});

test('only what the two said is kept, and the warnings count the rest', () => {
  const lines = [
    mina('Hi {{user}}, I am {{char}}.', { swipes: ['other', 'Hi'], swipe_id: 1 }),
    ana('look <user>\0', { extra: { media: [{ url: 'a.png' }] } }),
    mina('<think>hm</think> Nice.', { extra: { media: [] } }),
    mina('It rains.', { name: 'System', extra: { type: 'narrator' } }),
    mina('A note.', { name: 'Note', is_system: true, extra: { type: 'comment' } }),
    ana('hush', { is_system: true }),
    mina({ message: 'Wrapped.' }, { extra: { reasoning: 'hm' } }),
    mina(' '),
  ];
  const log = read(lines);
  expect(texts(log)).toEqual(['Hi Ana, I am Mina.', 'look <user>', 'Nice.', 'Wrapped.']);
  expect(log.warnings).toEqual([
    "The narrator's lines were left out: 1.",
    "SillyTavern's own notices and comments were left out: 1.",
    'Hidden messages were left out, since `hidden` was not set: 1.',
    'Messages whose pictures or files were left out: 1.',
    "Messages whose model's reasoning was left out: 2.",
    'Messages without text were left out: 1.',
  ]);
  expect(texts(read(lines, { hidden: true }))).toContain('hush');
});

test('a group chat gives one character, and Kith does not guess which', () => {
  const lines = [mina('a', { name: 'Rook' }), ana('b'), mina('c', { name: 'Wren' })];
  expect(() => read(lines)).toThrow('Set `character` to one of: "Rook", "Wren"');
  expect(read(lines, { character: 'wren' })).toMatchObject({
    messages: [{ author: 'user' }, { author: 'persona', text: 'c' }],
    warnings: ['Messages of other characters ("Rook") were left out: 1.'],
  });
  expect(texts(read([...lines, mina('d')]))).toEqual(['b', 'd']);
  expect(texts(read([...lines.slice(0, 2), mina('e', { name: 'ROOK.' })]))).toEqual(['a', 'b', 'e']);
});

test('a long message is split, and loses no word', () => {
  const story = 'The tide came in. '.repeat(2000).trim();
  const pieces = texts(read([mina(story)]));
  expect(pieces.map(({ length }) => length <= LIMITS.text)).toEqual([true, true, true]);
  expect(pieces.join(' ')).toBe(story);
});

test('a log reads the same without a header, from Windows and in UTF-16', () => {
  const file = fileOf([ana('olá'), mina('hi')]);
  const forms = [
    file.slice(file.indexOf('\n')),
    `\uFEFF${file.replaceAll('\n', '\r\n\r\n')}\r\n`,
    Buffer.from(`\uFEFF${file}`, 'utf16le'),
  ];
  for (const form of forms) expect(read(form)).toEqual(read(file));
});

test('a last line may be cut off, even inside a character', () => {
  const log = read(Buffer.from(fileOf([ana('hi'), mina('안녕')])).subarray(0, -3));
  expect(log).toMatchObject({
    messages: [{ text: 'hi' }],
    warnings: ['Line 3 is cut off or broken, and was left out.'],
  });
});

test.each([
  ['', 'the file is empty'],
  ['Mina: hi\nAna: hello', 'line 1 is not JSON'],
  [`${fileOf([ana('a')])}\n{"mes\n${JSON.stringify(ana('b'))}`, 'line 3 is not JSON'],
  ['{"role": "user", "content": "hi"}', 'line 1 is not a SillyTavern message'],
  [fileOf([ana(7)]), 'line 2 is not a SillyTavern message: it has no usable `mes`'],
  [Buffer.from(fileOf([ana('olá')]), 'latin1'), 'not text in UTF-8'],
  ['{"is_user":true,"mes":"a"}\n'.repeat(LIMITS.fileMessages + 1), 'the limit is 50000 messages'],
])('a bad file is refused with its cause: %#', (file, cause) => {
  expect(() => read(file)).toThrow(cause);
});
