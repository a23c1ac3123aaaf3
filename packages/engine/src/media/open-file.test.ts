import { readFileSync } from 'node:fs';
import { LIMITS } from '@kith/contracts';
import { noise } from '@kith/fixtures/files';
import { attachmentsOf, startPerceiving, withFile } from '@kith/fixtures/perceiving';
import { useWorld } from '@kith/fixtures/world';
import { Raw, voiceNote } from '@kith/testkit';
import sharp from 'sharp';
import { expect, test } from 'vitest';

const world = useWorld();

const sample = (name) => readFileSync(new URL(`../../../documents/samples/${name}`, import.meta.url));
const speckled = () => sharp(noise(300 * 200 * 3), { raw: { width: 300, height: 200, channels: 3 } });
const plain = (background, width = 40, height = 20) => sharp({ create: { width, height, channels: 4, background } });
const halved = (bytes) => bytes.subarray(0, bytes.length >> 1);
const box = (brand) => Buffer.from(`\0\0\0\x18ftyp${brand}\0\0\0\0${brand}mif1${'\0'.repeat(64)}`, 'latin1');

/** Makes a small JPEG whose header claims 60,000 pixels a side, which would unpack to 10 GB. */
async function bomb() {
  const bytes = await plain('red').jpeg().toBuffer();
  const frame = bytes.indexOf(Buffer.from([0xff, 0xc0]));
  for (const at of [frame + 5, frame + 7]) bytes.writeUInt16BE(60_000, at);
  return bytes;
}

async function perceived(bytes, name = undefined) {
  const receipt = await world.api.say(await world.api.persona(), '', await withFile(world, bytes, name));
  await world.pass();
  expect(await world.api.bubbles(receipt.conversationId)).toHaveLength(1);
  return (await attachmentsOf(world, receipt))[0];
}

async function shownOf(bytes) {
  await startPerceiving(world);
  await perceived(bytes);
  return world.model.named('vision').at(-1).files[0].bytes;
}

test('the model gets a small, upright copy with no location or other metadata', async () => {
  const exif = { IFD0: { Make: 'Pinhole' }, IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '38/1 42/1 0/1' } };
  const xmp = '<x:xmpmeta xmlns:x="adobe:ns:meta/">Lisbon</x:xmpmeta>';
  const photo = await plain('red', 4000, 2000)
    .withMetadata({ orientation: 6 })
    .withExifMerge(exif)
    .withXmp(xmp)
    .jpeg()
    .toBuffer();
  expect(photo.toString('latin1')).toMatch(/Pinhole.*Lisbon/s);
  const shown = await shownOf(photo);
  const { width, height, ...rest } = await sharp(shown).metadata();
  expect([width, height, rest.exif, rest.xmp, rest.icc]).toEqual([784, 1568, undefined, undefined, undefined]);
  expect(shown.toString('latin1')).not.toMatch(/Exif|Pinhole|Lisbon/);
});

async function animation() {
  const frames = await Promise.all(['red', 'blue'].map((colour) => plain(colour).png().toBuffer()));
  return sharp(frames, { join: { animated: true } }).gif();
}

test.each([
  ['an animated GIF', animation],
  ['a progressive JPEG', () => plain('red').jpeg({ progressive: true })],
  ['a CMYK JPEG', () => plain('red').toColourspace('cmyk').jpeg()],
  ['a 16-bit PNG', () => plain('red').toColourspace('rgb16').png()],
  ['a WebP', () => plain('red').webp()],
  ['an AVIF', () => plain('red').avif()],
  ['a TIFF', () => plain('red').tiff()],
])('%s is shown as one red frame', async (_, make) => {
  const shown = sharp(await shownOf(await (await make()).toBuffer()));
  const [{ format, height }, { dominant }] = [await shown.metadata(), await shown.stats()];
  expect([format, height, dominant.r > 200, dominant.b < 60]).toEqual(['jpeg', 20, true, true]);
});

test.each([
  ['a truncated JPEG', async () => halved(await speckled().jpeg().toBuffer()), /damaged or cut off/],
  ['a truncated PNG', async () => halved(await speckled().png().toBuffer()), /damaged or cut off/],
  ['a picture that unpacks to gigabytes', bomb, /too large to open, at 60000 by 60000/],
  [
    'an SVG with a script',
    () => '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>',
    /not open SVG/,
  ],
  ['a HEIC', () => box('heic'), /not open HEIC pictures. Send it as JPEG/],
  ['silence', () => voiceNote('[BLANK_AUDIO]'), /No words/],
  ['an encrypted PDF', () => sample('password.pdf'), /password/],
  ['a scanned PDF', () => sample('scanned.pdf'), /Run OCR/],
  ['an archive', () => Buffer.from('1f8b0800000000000003', 'hex'), /not open files of the type application\/gzip/],
  ['bytes of no known type', () => Buffer.concat([Buffer.alloc(8), noise(500)]), /not open files of the type/],
])('%s ends with its cause, which the persona knows', async (_, make, cause) => {
  await startPerceiving(world);
  const { perception, failure, description } = await perceived(await make());
  expect([perception, failure, description]).toEqual(['failed', expect.stringMatching(cause), undefined]);
  expect(world.model.named('reply')[0].prompt).toContain(`"youCouldNotOpenIt":${JSON.stringify(failure)}`);
  expect(world.model.named('vision')).toEqual([]);
});

test("a browser's recording is heard, although its container counts as video", async () => {
  await startPerceiving(world);
  world.model.scripts.transcription = () => new Raw(200, { text: 'hello' });
  expect(await perceived(box('isom'))).toMatchObject({ mediaType: 'video/mp4', description: 'hello' });
  expect(world.model.named('reply')[0].prompt).toContain('"saidAloud":"hello"');
});

test.each([
  ['notes.md', '# Plan\n\nBuy tulips.', 'Plan\nBuy tulips.'],
  ['list.csv', 'flower,count', 'flower,count'],
  ['order.json', '{"flower": "tulip"}', '{"flower": "tulip"}'],
])('%s is read with no model', async (name, text, description) => {
  expect(await perceived(text, name)).toMatchObject({ perception: 'done', description });
  expect(world.model.named('reply')[0].prompt).toContain(JSON.stringify({ name, contents: description }).slice(1));
});

test("a file with a document's name and stray bytes ends as it would in a collection", async () => {
  const bytes = Buffer.concat([Buffer.alloc(4), sample('chromium.pdf')]);
  expect(await perceived(bytes, 'saved.pdf')).toMatchObject({
    mediaType: 'application/octet-stream',
    perception: 'done',
  });
});

test('a PDF is known by its bytes, and the pages that could not be read are named', async () => {
  expect((await perceived(sample('partly-scanned.pdf'))).description).toMatch(/^\[.*page.*\]\n\S/i);
});

test('a long document is cut to the limit, with a mark', async () => {
  const { description } = await perceived('Tulips 🌷 need cold winters. '.repeat(1000), 'tulips.txt');
  expect(description).toMatch(/^Tulips.*\[Cut here. The rest is left out.\]$/s);
  expect([description.length <= LIMITS.text, description.isWellFormed()]).toEqual([true, true]);
});
