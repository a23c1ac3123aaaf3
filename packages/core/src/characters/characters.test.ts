import { deflateSync } from 'node:zlib';
import { pngWith as png, pngChunk, TINY_PNG } from '@kith/testkit';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readCharacter, writeCharacter } from './index.ts';

const json = (value) => Buffer.from(JSON.stringify(value, null, 1));
const card = (data, spec = 'chara_card_v2') => ({
  spec,
  data: { name: 'Odile', description: 'A baker.', extensions: {}, ...data },
});
const PICTURE = Buffer.from(TINY_PNG, 'base64');

function chunk(type, keyword, value) {
  const text = Buffer.isBuffer(value) ? value : Buffer.from(json(value).toString('base64'));
  const rest = { tEXt: [text], zTXt: [Buffer.of(0), deflateSync(text)], iTXt: [Buffer.of(0, 0, 0, 0), text] }[type];
  return pngChunk(type, Buffer.concat([Buffer.from(`${keyword}\0`), ...rest]));
}

test.each([
  ['V1', json({ name: 'Odile', description: 'A baker.' })],
  ['V2', json(card())],
  ['V3', json(card({}, 'chara_card_v3'))],
  ['a PNG with tEXt', png(chunk('tEXt', 'chara', card()))],
  ['a PNG with zTXt', png(chunk('zTXt', 'chara', card()))],
  ['a PNG with iTXt', png(chunk('iTXt', 'Chara', card()))],
  [
    'a PNG with both, where ccv3 wins',
    png(chunk('tEXt', 'ccv3', card()), chunk('tEXt', 'chara', card({ name: 'Old' }))),
  ],
  ['CHARX', zipSync({ 'card.json': json(card()), 'assets/x.bin': Buffer.alloc(100) })],
  ['CHARX behind a JPEG', Buffer.concat([Buffer.of(0xff, 0xd8, 0xff, 0xd9), zipSync({ 'card.json': json(card()) })])],
  ['elizaOS', json({ name: 'Odile', bio: ['A baker.'] })],
  ["Kith's YAML", Buffer.from('displayName: Odile\nseed: A baker.\ncountry:\n')],
])('%s is read', (_, bytes) => {
  expect(readCharacter(bytes)).toMatchObject({ file: { displayName: 'Odile', seed: 'A baker.' }, warnings: [] });
});

test("a PNG's picture is kept without its card", () => {
  expect(Buffer.from(readCharacter(png(chunk('tEXt', 'chara', card()))).picture)).toEqual(PICTURE);
});

test('an empty name, missing extensions and a number given as text are imported with warnings', () => {
  const { file, warnings } = readCharacter(
    json(card({ name: '', extensions: undefined, character_book: { scan_depth: '', entries: [] } })),
  );
  expect(file.displayName).toBe('Unnamed');
  expect(warnings.join()).toMatch(/extensions.*scan_depth.*no name/);
});

test('comments are removed, lorebook entries become facts, and notes are left out', () => {
  const entries = [
    { keys: ['oven'], content: '@@depth 4\n{{char}} named her oven $&.', constant: true },
    { keys: [], content: 'Disabled.', enabled: false },
  ];
  const description = '{{char}} bakes for {{User}}. <BOT> hums.{{// a private note}}';
  const { file } = readCharacter(
    json(card({ name: 'Odile $1', description, creator_notes: 'a private note', character_book: { entries } })),
  );
  expect(file.seed).toBe('{{char}} bakes for {{user}}. {{char}} hums.');
  expect(file.facts).toEqual([
    { text: 'Odile $1 named her oven $&.', topics: [], pinned: true },
    { text: 'Disabled.', topics: [], pinned: false, keys: [], disabled: true },
  ]);
});

test("an elizaOS file's secrets go nowhere", () => {
  const eliza = {
    name: 'Odile',
    bio: 'A baker.',
    lore: ['Born in Lyon.'],
    style: { all: ['terse'] },
    secrets: { A: 'hunter2' },
    settings: { secrets: { B: 'hunter2' } },
  };
  const read = readCharacter(json(eliza));
  expect(read.file).toMatchObject({ facts: [{ text: 'Born in Lyon.' }], style: { description: 'terse' } });
  expect(JSON.stringify(read)).not.toContain('hunter2');
});

const OWN = readCharacter(
  json({
    displayName: 'Zoë',
    seed: 'Line one.\n민아: "two"',
    country: 'no',
    routine: [{ start: '23:00', end: '07:00', activity: 'sleep' }],
    facts: ['yes'],
  }),
).file;

test.each(['json', 'yaml'])("Kith's own %s reads back the same, with a BOM, CRLF or as UTF-16", (format) => {
  const text = Buffer.from(writeCharacter(OWN, format)).toString();
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  for (const bytes of [
    Buffer.from(text),
    Buffer.from(windows),
    Buffer.from(windows, 'utf16le'),
    Buffer.from(windows, 'utf16le').swap16(),
  ]) {
    expect(readCharacter(bytes).file).toEqual(OWN);
  }
});

function lyingZip() {
  const zip = Buffer.from(zipSync({ 'card.json': Buffer.alloc(30e6, ' ') }));
  zip.writeUInt32LE(100, 22);
  return zip;
}

test.each([
  ['an empty file', () => Buffer.alloc(0), 'it is empty'],
  ['a picture with no card', () => PICTURE, 'no card in it'],
  ['a PNG that is cut off', () => png(chunk('tEXt', 'chara', card())).subarray(0, 90), 'cut off'],
  ['a card that is not base64', () => png(chunk('tEXt', 'chara', Buffer.from('%%%'))), 'damaged'],
  ['JSON that is cut off', () => json(card()).subarray(0, 40), 'not valid JSON'],
  ['JSON of another kind', () => json({ name: 'a-package', version: '1' }), 'no Character Card'],
  ['a zip with no card', () => zipSync({ 'notes.txt': Buffer.from('hi') }), 'card.json'],
  [
    'a zip that unpacks too far',
    () => zipSync({ 'card.json': json(card()), a: Buffer.alloc(15e6), b: Buffer.alloc(15e6) }),
    '20 MB',
  ],
  ['a zip that lies about its size', lyingZip, '20 MB'],
  ['a PNG chunk that unpacks too far', () => png(chunk('zTXt', 'chara', Buffer.alloc(30e6, 'A'))), '20 MB'],
  ['a file pasted with its fence', () => Buffer.from('```yaml\ndisplayName: A\nseed: b\n```'), 'Markdown fence'],
  ['a bad zone', () => Buffer.from('displayName: A\nseed: b\ntimezone: Mars/Olympus'), 'timezone: Must be an IANA'],
  ['a later format', () => Buffer.from('kith: 2\ndisplayName: A\nseed: b'), 'Upgrade Kith'],
])('%s is refused by name', (_, bytes, words) => {
  expect(() => readCharacter(bytes())).toThrow(words);
});

const read = (text) => readCharacter(Buffer.from(text));

test('macros that would make 100 MB of text are filled in only as far as it is kept', () => {
  const name = 'N'.repeat(256);
  const many = '{{char}}'.repeat(200_000);
  const data = {
    nickname: name,
    description: many,
    character_book: { entries: [{ content: many, keys: ['{{char}}'.repeat(32)] }] },
  };
  const { file, warnings } = readCharacter(zipSync({ 'card.json': json(card(data)) }));
  expect([file.seed, file.facts.length, file.facts[0].keys]).toEqual([
    'N'.repeat(100_000),
    469,
    ['{{char}}'.repeat(32)],
  ]);
  expect(warnings.join()).toMatch(/description has more than \d+ characters, and was cut to 100000.*first 469 facts/);
});

test('a nickname is filled in after a long comment and inside a choice, whatever it holds', () => {
  const description = `{{// ${'x'.repeat(300_000)}}}{{random:{{char}} bakes,b}}.`;
  expect(readCharacter(json(card({ nickname: 'Dil $&', description }))).file.seed).toBe('{{random:Dil $& bakes,b}}.');
});

test('a field that cannot be made a string is as good as missing', () => {
  const odd = { toString: 1, valueOf: 1 };
  expect(() => readCharacter(json({ spec: odd, name: 'x' }))).toThrow('no Character Card');
  expect(readCharacter(json({ ...card({ personality: odd }, odd), spec_version: odd })).file.seed).toBe('A baker.');
});

test.each([
  ['a line comment', '{\n  // who she is\n  "name": "Odile", // really\n  "description": "At http://x.y // here."\n}'],
  ['a comment first', '/* mine */\n{"name": "Odile", "description": "At http://x.y // here.",}'],
  ['a comment after the last value', '{"description": "At http://x.y // here.", "name": "Odile" // hers\n}'],
  ['a comment with #', '{\n  # who she is\n  "name": "Odile", "description": "At http://x.y // here."\n}'],
  ['no-break spaces', '{\n\u00a0\u00a0"name":\u00a0"Odile",\n\u00a0\u00a0"description": "At http://x.y // here."\n}'],
])('a JSON card with %s is read', (_, text) => {
  expect(read(text).file).toMatchObject({ displayName: 'Odile', seed: 'At http://x.y // here.' });
});

const CLEAN =
  'displayName: Odile\nseed: |\n  A baker.\n  Proud.\npace: human\nhints:\n  likes:\n    - tea\n    - rye\n';

test.each([
  ['no-break spaces everywhere', CLEAN.replace(/ (?!baker)/g, '\u00a0')],
  ['no-break spaces as indentation', CLEAN.replaceAll('  ', '\u00a0 ')],
  ['a no-break space after a colon', CLEAN.replace(': Odile', ':\u00a0Odile')],
  ['no-break spaces after dashes', CLEAN.replaceAll('- ', '-\u00a0')],
  ['a no-break space at the end of a line', CLEAN.replace('human', 'human\u00a0')],
  ['a narrow no-break space before a comment', CLEAN.replace('human', 'human\u202f# slow')],
  ['tabs as indentation', CLEAN.replaceAll('  ', '\t')],
  ['a tab after a colon', CLEAN.replace(': Odile', ':\tOdile')],
])('YAML with %s reads like the clean file', (_, text) => {
  expect(read(text)).toEqual(read(CLEAN));
});

test('no-break spaces and tabs in the text of a YAML file stay', () => {
  const { file } = read('displayName: Mme\u00a0Roy\nseed: |-\n  Elle dit\u00a0:\u00a0oui\n  \u00a0a\n  \tb');
  expect([file.displayName, file.seed]).toEqual(['Mme\u00a0Roy', 'Elle dit\u00a0:\u00a0oui\n\u00a0a\n\tb']);
});

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

test.each([
  ['a tab among spaces', CLEAN.replace('    - rye', '\t- rye'), 'line 9 is indented with a tab'],
  ['a stray tab', 'displayName: A\n\tseed: b', 'line 2 is indented with a tab'],
  ['a wide space', 'displayName:\u3000A\nseed: b', 'line 1 has a wide or invisible space'],
  ['a repeated key', `${lines(20_000, (n) => `k${n}: v`)}\nk7: v`, 'must be unique at line 20001'],
  ['20,000 unknown keys', `displayName: A\nseed: b\n${lines(20_000, (n) => `k${n}: v`)}`, 'k0: Unknown field'],
  ['two documents', 'displayName: A\n---\nseed: b', 'second document begins at line 2'],
  ['an alias that holds itself', 'displayName: A\nseed: b\nmetadata: &a\n  b: *a', 'more than 1000000 values'],
  ['aliases of aliases', `a0: &a0 [x]\n${lines(30, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`, 'alias'],
  ['a million lists in JSON', `{"description":${'['.repeat(1_000_001)}`, 'more than 1000000 values'],
  ['deep nesting', `seed: ${'['.repeat(10_000)}`, 'line 1 is nested more than 200 levels'],
  ['a missing comma in JSON', '{\n// hers\n"name": "A"\n"description": "b"}', 'at line 4, column 1'],
  ['curly quotes in JSON', '{\n“name”: “A”}', 'line 2 has curly quotes'],
])('a file with %s is refused with the cause', (_, text, words) => {
  expect(() => read(text)).toThrow(words);
});

const AWKWARD = [
  ...' \n\r\t:#-"\'\\|>&*!a1\u00a0\u0085\u009b\u2028\u202e\ufeff\u001b',
  '---',
  'null',
  '🙂',
  ': ',
  '\n\n',
];

test.each(['json', 'yaml'])('any text that Kith writes as %s reads back, and holds no control character', (format) => {
  const text = fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 12 });
  const filled = text.filter((each) => each.trim() !== '');
  const property = fc.property(filled, filled, text, (seed, topic, key) => {
    const facts = [{ text: seed, topics: [topic], pinned: false }];
    const file = { ...OWN, seed, facts, hints: { likes: [key] }, metadata: { [key]: [topic, { [topic]: key }] } };
    const bytes = writeCharacter(file, format);
    expect(readCharacter(bytes).file).toEqual(file);
    expect(Buffer.from(bytes).toString()).not.toMatch(/[^\P{Cc}\n]|[\u2028\u202e]/u);
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

const withFacts = (count, length) => ({
  ...OWN,
  facts: Array.from({ length: count }, (_, n) => ({
    text: `${n}`.padEnd(length, ' word.'),
    topics: [],
    pinned: false,
  })),
});

test('a YAML export of 5,000 long facts reads back', () => {
  const file = withFacts(5000, 1000);
  expect(readCharacter(writeCharacter(file, 'yaml')).file).toEqual(file);
});

test.each([
  [20_001, 10, 'more than 20000 facts'],
  [1400, 16_000, 'more than 20 MB'],
])('%i facts of %i characters, which could not be read back, are not written', (count, length, words) => {
  expect(() => writeCharacter(withFacts(count, length), 'json')).toThrow(words);
});
