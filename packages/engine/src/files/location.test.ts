import { withoutMetadata } from '@kith/core';
import { download, noise, upload } from '@kith/fixtures/files';
import { useWorld } from '@kith/fixtures/world';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { inParts } from './parts.ts';

const world = useWorld();

const PLACE = 'Harbour Street';

/** Makes a photo that is stored sideways, and names its place in both its EXIF and its XMP data. */
function photo(format, options = {}) {
  return sharp(noise(600 * 400 * 3), { raw: { width: 600, height: 400, channels: 3 } })
    .withMetadata({ orientation: 6 })
    .withExifMerge({ IFD3: { GPSMapDatum: PLACE } })
    .withXmp(`<x:xmpmeta xmlns:x="adobe:ns:meta/">${PLACE}</x:xmpmeta>`)
    .toFormat(format, { quality: 100, palette: false, ...options })
    .toBuffer();
}

async function served(bytes) {
  const { id, size } = await upload(world.api, bytes);
  const file = await download(world.api, id);
  expect(file.bytes.length).toBe(size);
  return file.bytes;
}

const pixelsOf = (bytes) => sharp(bytes).raw().toBuffer();

test.each([
  ['jpeg', {}],
  ['jpeg', { progressive: true }],
  ['png', {}],
  ['webp', {}],
])('a %s picture with the options %j keeps its pixels and loses its place', async (format, options) => {
  const sent = await photo(format, options);
  expect(sent.includes(PLACE)).toBe(true);
  const bytes = await served(sent);
  expect(bytes.includes(PLACE)).toBe(false);
  expect((await pixelsOf(bytes)).equals(await pixelsOf(sent))).toBe(true);
  const { xmp, icc } = await sharp(bytes).metadata();
  expect([xmp, icc]).toEqual([undefined, (await sharp(sent).metadata()).icc]);
});

test('a JPEG stays upright, and loses the video that a phone puts after it', async () => {
  const bytes = await served(Buffer.concat([await photo('jpeg'), Buffer.from(`ftypmp42 ${PLACE}`)]));
  expect([bytes.includes(PLACE), (await sharp(bytes).metadata()).orientation]).toEqual([false, 6]);
});

test.each(['jpeg', 'png'])('a %s picture that is cut off loses its place, and no more', async (format) => {
  const sent = (await photo(format)).subarray(0, 200_000);
  const bytes = await served(sent);
  expect(bytes.includes(PLACE)).toBe(false);
  expect(bytes.subarray(-150_000).equals(sent.subarray(-150_000))).toBe(true);
});

test.each(['jpeg', 'png', 'webp'])('a %s picture is stripped alike wherever its stream is cut', async (format) => {
  const sent = await sharp(await photo('jpeg'))
    .resize(16)
    .keepMetadata()
    .toFormat(format)
    .toBuffer();
  async function stripped(size) {
    const pieces = [];
    for await (const piece of withoutMetadata(inParts([sent], size))) pieces.push(Buffer.from(piece));
    return Buffer.concat(pieces);
  }
  const whole = await stripped(sent.length);
  expect([sent.includes(PLACE), whole.includes(PLACE)]).toEqual([true, false]);
  for (const size of [1, 2, 3, 7, 64]) expect(await stripped(size)).toEqual(whole);
});
