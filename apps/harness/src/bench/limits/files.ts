// Character files of a given size that are hard to read.
import { createHash } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import { TINY_PNG } from '@kith/testkit';
import { zipSync } from 'fflate';
import { type Maker, numbered, repeated } from './texts.ts';

export type FileMaker = (size: number) => Uint8Array | string;

const LONG_NAME = 'Name '.repeat(51);

/** Leaves room for what stands around a file's contents. */
const FRAME = 1000;

export const cardOf = (data: object): string =>
  JSON.stringify({
    spec: 'chara_card_v2',
    data: { name: LONG_NAME, description: 'A baker.', extensions: {}, ...data },
  });

export const loreOf = (content: string): string => cardOf({ character_book: { entries: [{ keys: ['k'], content }] } });

const inside =
  (wrap: (text: string) => string, make: Maker): Maker =>
  (size) =>
    wrap(make(size - FRAME));

function chunk(type: string, data: Buffer): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

function png(...chunks: Buffer[]): Buffer {
  const picture = Buffer.from(TINY_PNG, 'base64');
  return Buffer.concat([picture.subarray(0, -12), ...chunks, picture.subarray(-12)]);
}

/** The same bytes each time, which compress no better than a picture's. */
const noise = (size: number): Buffer => createHash('shake128', { outputLength: size }).digest();

const cardChunk = (card: string): Buffer =>
  chunk('tEXt', Buffer.from(`chara\0${Buffer.from(card).toString('base64')}`));
const macros = inside((description) => cardOf({ description }), repeated('{{char}}'));

export const CARDS = {
  'an archive of macros': (size) => zipSync({ 'card.json': Buffer.from(macros(size)) }),
  'lore of macros': inside(loreOf, repeated('{{char}}')),
  'lore of short sentences': inside(
    loreOf,
    numbered((word) => `Ok ${word}. `),
  ),
  'many lore entries': numbered(
    (word) => `{"keys":["${word}"],"content":"{{char}} knows ${word.repeat(8)}."},`,
    '{"description":"a","character_book":{"entries":[',
    '{}]}}',
  ),
  'many keys for one long entry': (size) =>
    cardOf({
      character_book: { entries: [{ keys: Array(size >> 6).fill('{{char}}'), content: 'a '.repeat(size >> 2) }] },
    }),
  'empty lists': repeated('[],', '{"description":[', '[]]}'),
  'nested lists': (size) => `{"description":${'['.repeat((size >> 1) - 10)}${']'.repeat((size >> 1) - 10)}}`,
  'comments in JSON': repeated('// a comment\n', '{', '"description":"a"}'),
  'a large picture': (size) => png(cardChunk(cardOf({})), chunk('IDAT', noise(size - FRAME))),
  'a PNG with a large card': (size) => png(cardChunk(macros(Math.floor(0.74 * size)))),
  'a PNG of empty chunks': (size) => png(cardChunk(cardOf({})), Buffer.alloc(size - FRAME, chunk('tEXt', Buffer.of()))),
  'a PNG that unpacks to blanks': (size) =>
    png(chunk('zTXt', Buffer.concat([Buffer.from('chara\0\0'), deflateSync(Buffer.alloc(size, ' '))]))),
  'an archive of headers': (size) => Buffer.alloc(size, 'PK\x03\x04'),
  'an archive with no entry': (size) => Buffer.alloc(size, 'PK\x01'),
} satisfies Record<string, FileMaker>;

const OWN = 'displayName: A\nseed: b\nroutine: []\n';

export const YAML = {
  'many keys': numbered((word) => `${word}: ${word.repeat(8)}\n`, OWN),
  'short items': repeated('- a\n', `${OWN}facts:\n`),
  'long facts': numbered((word) => `  - ${`She knows ${word}. `.repeat(60)}\n`, `${OWN}facts:\n`),
  'one quoted text': repeated('a\\n', 'displayName: A\nseed: "', '"'),
  'one block of lines': repeated('  a\n', 'displayName: A\nseed: |\n'),
  'blank lines in a text': repeated('\n', 'seed: a', ' b'),
  'no-break spaces': (size) => repeated('\u00a0', 'seed:', 'a')(size >> 1),
  anchors: numbered((word) => `- &${word} a\n- *${word}\n`),
  'open brackets': repeated('[', 'seed: '),
} satisfies Record<string, Maker>;
