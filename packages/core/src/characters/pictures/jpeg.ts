import { hasAt, joined, viewOf } from '../bytes.ts';
import { EXIF_HEADER, orientationOnly } from './exif.ts';
import type { Incoming } from './incoming.ts';
import { MOST_CHUNKS, type Split } from './split.ts';

const END = 0xd9;
const SCAN = 0xda;
const APP0 = 0xe0;
const APP1 = 0xe1;

/** Comments and applications' own segments are no part of the picture, but for those that say how to read its colours. */
const isVisible = (marker: number, data: Uint8Array): boolean =>
  marker < APP0 || ['JFIF\0', 'ICC_PROFILE\0', 'Adobe'].some((name) => marker !== 0xfe && hasAt(data, 0, name));

/** Finds the marker after a scan's data, in which 0xff stands only before a zero or a restart marker. */
function endOfScan(bytes: Uint8Array, from: number): number {
  for (let at = from; at + 1 < bytes.length; at++) {
    if (bytes[at] !== 0xff) continue;
    const next = bytes[at + 1] as number;
    if (next !== 0 && next !== 0xff && (next & 0xf8) !== 0xd0) return at;
  }
  return bytes.length;
}

/** A phone stores its photos sideways, and only EXIF data says how to turn them. This gives a segment with no more than that. */
function turningOf(exif: Uint8Array): Uint8Array[] {
  const turning = orientationOnly(exif);
  return turning ? [Uint8Array.of(0xff, APP1, 0, turning.length + 2), turning] : [];
}

export function splitJpeg(bytes: Uint8Array): Split {
  const view = viewOf(bytes);
  const kept = [bytes.subarray(0, 2)];
  let exif: Uint8Array | undefined;
  let scanned = false;
  let at = 2;
  for (let segments = 0; bytes[at] === 0xff && segments < MOST_CHUNKS; segments++) {
    while (bytes[at + 1] === 0xff) at++;
    const marker = bytes[at + 1] ?? 0;
    if (marker === END) {
      const picture = scanned ? joined([...kept, Uint8Array.of(0xff, END)]) : null;
      return { picture, exif, rest: bytes.subarray(at + 2) };
    }
    if (at + 4 > bytes.length) break;
    const headEnd = at + 2 + view.getUint16(at + 2);
    const end = marker === SCAN ? endOfScan(bytes, headEnd) : headEnd;
    const data = bytes.subarray(at + 4, end);
    if (marker === APP1 && !exif && hasAt(data, 0, EXIF_HEADER)) {
      exif = data;
      kept.push(...turningOf(data));
    } else if (isVisible(marker, data)) kept.push(bytes.subarray(at, end));
    scanned ||= marker === SCAN;
    at = end;
  }
  return { picture: null, exif, rest: bytes.subarray(2) };
}

/** Passes on a scan's data, or stray bytes, as far as the next marker. */
async function* passToMarker(file: Incoming): AsyncGenerator<Uint8Array, void> {
  for (let bytes = await file.peek(2); bytes.length >= 2; bytes = await file.peek(2)) {
    const end = endOfScan(bytes, 0);
    // The last byte may be the first half of a marker.
    yield* file.pass(Math.min(end, bytes.length - 1));
    if (end < bytes.length) return;
  }
}

export async function* stripJpeg(file: Incoming): AsyncGenerator<Uint8Array, void> {
  let hasExif = false;
  yield* file.pass(2);
  for (let segments = 0; segments < MOST_CHUNKS; segments++) {
    yield* passToMarker(file);
    const head = await file.peek(4);
    const marker = head[1] ?? 0;
    if (marker === END) {
      yield* file.pass(2);
      // Phones put further pictures and a video after the end, each with a location of its own.
      return file.skip(Number.POSITIVE_INFINITY);
    }
    if (head.length < 4) return;
    const length = 2 + viewOf(head).getUint16(2);
    const data = (await file.peek(length)).subarray(4, length);
    if (marker === APP1 && !hasExif && hasAt(data, 0, EXIF_HEADER)) {
      hasExif = true;
      yield* turningOf(data);
    }
    if (isVisible(marker, data)) yield* file.pass(length);
    else await file.skip(length);
  }
}
