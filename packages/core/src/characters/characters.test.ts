import { crc32, deflateSync } from 'node:zlib';
import { TINY_PNG } from '@kith/testkit';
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
  const body = Buffer.concat([Buffer.from(`${type}${keyword}\0`), ...rest]);
  const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
}

/** The chunks go after the image data. */
const png = (...chunks) => Buffer.concat([PICTURE.subarray(0, -12), ...chunks, PICTURE.subarray(-12)]);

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

test('macros are filled in, lorebook entries become facts, and notes are left out', () => {
  const entries = [
    { keys: ['oven'], content: '@@depth 4\n{{char}} named her oven $&.', constant: true },
    { keys: [], content: 'Disabled.', enabled: false },
  ];
  const description = '{{char}} bakes for {{User}}. <BOT> hums.{{// a private note}}';
  const { file } = readCharacter(
    json(card({ name: 'Odile $1', description, creator_notes: 'a private note', character_book: { entries } })),
  );
  expect(file.seed).toBe('Odile $1 bakes for the user. Odile $1 hums.');
  expect(file.facts).toEqual([{ text: 'Odile $1 named her oven $&.', topics: ['oven'], pinned: true }]);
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
  const text = writeCharacter(OWN, format);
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
