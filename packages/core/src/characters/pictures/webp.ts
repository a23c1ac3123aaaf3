import { fromLatin1, joined, latin1, viewOf } from '../bytes.ts';
import type { Incoming } from './incoming.ts';
import { MOST_CHUNKS, type Split } from './split.ts';

const PIXELS = new Set(['VP8 ', 'VP8L', 'ANMF']);
const VISIBLE = new Set([...PIXELS, 'VP8X', 'ALPH', 'ANIM', 'ICCP']);

/** A `VP8X` chunk comes first. Its flags are at this position, and two of them announce EXIF and XMP data. */
const FLAGS_AT = 20;
const METADATA_FLAGS = 0x0c;

export function splitWebp(bytes: Uint8Array): Split {
  const view = viewOf(bytes);
  const kept = [bytes.subarray(0, 12)];
  let exif: Uint8Array | undefined;
  let hasPixels = false;
  let at = 12;
  for (let chunks = 0; at + 8 <= bytes.length && chunks < MOST_CHUNKS; chunks++) {
    const type = latin1(bytes.subarray(at, at + 4));
    const size = view.getUint32(at + 4, true);
    const end = at + 8 + size;
    if (end > bytes.length) break;
    if (type === 'EXIF') exif = bytes.subarray(at + 8, end);
    if (VISIBLE.has(type)) kept.push(bytes.subarray(at, end), new Uint8Array(size % 2));
    hasPixels ||= PIXELS.has(type);
    at = end + (size % 2);
  }
  if (!hasPixels || at < 8 + view.getUint32(4, true)) return { picture: null, exif };
  const picture = joined(kept);
  viewOf(picture).setUint32(4, picture.length - 8, true);
  if (latin1(picture.subarray(12, 16)) === 'VP8X') picture[FLAGS_AT] = (picture[FLAGS_AT] ?? 0) & ~METADATA_FLAGS;
  return { picture, exif };
}

/** A WebP begins with its length, so a chunk cannot be left out of a stream. It becomes padding, which readers pass over. */
export async function* stripWebp(file: Incoming): AsyncGenerator<Uint8Array, void> {
  yield* file.pass(12);
  for (let chunks = 0; chunks < MOST_CHUNKS; chunks++) {
    const head = await file.peek(9);
    if (head.length < 9) return;
    const type = latin1(head.subarray(0, 4));
    const size = viewOf(head).getUint32(4, true);
    const length = size + (size % 2);
    if (type === 'VP8X' && size > 0) {
      yield joined([head.subarray(0, 8), Uint8Array.of((head[8] ?? 0) & ~METADATA_FLAGS)]);
      await file.skip(9);
      yield* file.pass(length - 1);
    } else if (VISIBLE.has(type)) yield* file.pass(8 + length);
    else {
      yield joined([fromLatin1('JUNK'), head.subarray(4, 8)]);
      await file.skip(8);
      for await (const piece of file.pass(length)) yield new Uint8Array(piece.length);
    }
  }
}
