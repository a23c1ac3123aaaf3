// The files of a run. What a model makes of each shows whether it got the right one, and all of it.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { Random } from '@kith/contracts';
import { noise, PIXEL } from '@kith/fixtures/files';
import { pngChunk, pngWith, voiceNote, wordsIn } from '@kith/testkit';

export const sha256 = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

export const heardIn = (note: Uint8Array): string => `${wordsIn(note.subarray(0, 200)).split('\n')[0]} ${sha256(note)}`;

const sized = (width: number, height: number): string => `a picture of ${width} by ${height}`;

/** Kith makes a JPEG of each picture, which keeps only its size. */
export function seenIn(jpeg: Buffer): string {
  const frame = jpeg.indexOf(Buffer.of(0xff, 0xc0));
  return sized(jpeg.readUInt16BE(frame + 7), jpeg.readUInt16BE(frame + 5));
}

export interface Upload {
  bytes: Buffer;
  shows: string;
}

/** One recording in twenty is large enough to be stored in several pieces. */
export function recording(words: string, random: Random): Upload {
  const size = Math.floor(random() < 0.05 ? 600_000 + random() * 100_000 : random() * 4000);
  const bytes = Buffer.concat([voiceNote(`${words}\n`), noise(size)]);
  return { bytes, shows: heardIn(bytes) };
}

/** Makes a black PNG of a random size. */
export function photo(random: Random): Upload {
  const [width, height] = [1 + Math.floor(random() * 128), 1 + Math.floor(random() * 128)];
  const bytes = Buffer.concat([
    PIXEL.subarray(0, 8),
    pngChunk('IHDR', Buffer.of(0, 0, 0, width, 0, 0, 0, height, 8, 0, 0, 0, 0)),
    pngChunk('IDAT', deflateSync(Buffer.alloc((width + 1) * height))),
    pngChunk('IEND', ''),
  ]);
  return { bytes, shows: sized(width, height) };
}

/** What the image model draws for a description. */
export const drawing = (description: string): Buffer => pngWith(pngChunk('tEXt', `Title\0${description}`));
