import { KithError, LIMITS } from '@kith/contracts';
import { gzipSync, Unzlib, zlibSync } from 'fflate';
import { feed, fromLatin1, joined, latin1, viewOf } from '../bytes.ts';
import { unpacksTooFar, unreadable } from '../refusal.ts';
import type { Incoming } from './incoming.ts';
import { MOST_CHUNKS, type Split } from './split.ts';

const TEXT = new Set(['tEXt', 'zTXt', 'iTXt']);

/** These chunks say what a picture looks like, in colour and in motion. */
const VISIBLE = new Set('IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT'.split(' '));

function inflated(bytes: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  let size = 0;
  const stream = new Unzlib((part) => {
    size += part.length;
    if (size > LIMITS.fileBytes) throw unpacksTooFar();
    parts.push(part);
  });
  try {
    feed(bytes, stream);
  } catch (error) {
    throw error instanceof KithError ? error : unreadable('the card inside the PNG is damaged');
  }
  return joined(parts);
}

/** Returns the text that follows the keyword in a text chunk, inflated if it is compressed. */
function textOf(type: string, rest: Uint8Array): Uint8Array {
  if (type === 'tEXt') return rest;
  if (type === 'zTXt') return inflated(rest.subarray(1));
  const text = rest.subarray(rest.indexOf(0, rest.indexOf(0, 2) + 1) + 1);
  return rest[0] === 1 ? inflated(text) : text;
}

export function splitPng(bytes: Uint8Array): Split {
  const view = viewOf(bytes);
  const texts: Split['texts'] = new Map();
  const kept = [bytes.subarray(0, 8)];
  const seen = new Set<string>();
  let exif: Uint8Array | undefined;
  for (let at = 8, chunks = 0; at + 12 <= bytes.length && chunks < MOST_CHUNKS; chunks++) {
    const end = at + 12 + view.getUint32(at);
    if (end > bytes.length) break;
    const type = latin1(bytes.subarray(at + 4, at + 8));
    const data = bytes.subarray(at + 8, end - 4);
    if (TEXT.has(type)) {
      const length = Math.max(0, data.subarray(0, 80).indexOf(0));
      texts.set(latin1(data.subarray(0, length)).toLowerCase(), () => textOf(type, data.subarray(length + 1)));
    } else if (type === 'eXIf') exif = data;
    else if (VISIBLE.has(type) && !seen.has('IEND')) {
      kept.push(bytes.subarray(at, end));
      seen.add(type);
    }
    at = end;
  }
  return { texts, exif, picture: ['IHDR', 'IDAT', 'IEND'].every((type) => seen.has(type)) ? joined(kept) : null };
}

export async function* stripPng(file: Incoming): AsyncGenerator<Uint8Array, void> {
  yield* file.pass(8);
  for (let chunks = 0; chunks < MOST_CHUNKS; chunks++) {
    const head = await file.peek(8);
    const type = latin1(head.subarray(4, 8));
    if (!/^[a-z]{4}$/i.test(type)) return;
    const length = 12 + viewOf(head).getUint32(0);
    if (VISIBLE.has(type)) yield* file.pass(length);
    else await file.skip(length);
  }
}

const word = (number: number): Uint8Array => Uint8Array.of(number >>> 24, number >>> 16, number >>> 8, number);

function chunk(type: string, data: Uint8Array): Uint8Array {
  const body = joined([fromLatin1(type), data]);
  // A gzip file ends with the same checksum, lowest byte first. That is the only way in which fflate gives it.
  const checksum = gzipSync(body, { level: 0 }).slice(-8, -4).reverse();
  return joined([word(data.length), body, checksum]);
}

/** Makes a grey picture in the proportions of a card. */
export function plainPng(): Uint8Array {
  const [width, height] = [200, 300];
  // Each row begins with a zero, which says that it is not filtered.
  const rows = new Uint8Array((width + 1) * height).map((_, at) => (at % (width + 1) === 0 ? 0 : 0xc8));
  return joined([
    fromLatin1('\x89PNG\r\n\x1a\n'),
    chunk('IHDR', joined([word(width), word(height), Uint8Array.of(8, 0, 0, 0, 0)])),
    chunk('IDAT', zlibSync(rows)),
    chunk('IEND', Uint8Array.of()),
  ]);
}

export function isPlainPng(picture: Uint8Array): boolean {
  const plain = plainPng();
  return picture.length === plain.length && picture.every((byte, at) => byte === plain[at]);
}

/** Adds texts in Latin-1, by keyword, to a picture that `splitPng` or `plainPng` gave. */
export function withTexts(picture: Uint8Array, texts: Record<string, string>): Uint8Array {
  const chunks = Object.entries(texts).map(([keyword, text]) => chunk('tEXt', fromLatin1(`${keyword}\0${text}`)));
  return joined([picture.subarray(0, -12), ...chunks, chunk('IEND', Uint8Array.of())]);
}
