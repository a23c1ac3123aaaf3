import { voiceNote } from '@kith/testkit';
import { expect, it } from 'vitest';
import { voiceFields } from './voice.ts';

/** An Ogg page whose packets have these sizes, and end at this sample. */
function page(position, sizes) {
  const segments = sizes.flatMap((size) => [...Array(Math.floor(size / 255)).fill(255), size % 255]);
  const header = Buffer.alloc(27);
  header.write('OggS');
  header.writeBigInt64LE(BigInt(position), 6);
  header[26] = segments.length;
  return Buffer.concat([header, Buffer.from(segments), Buffer.alloc(sizes.reduce((sum, size) => sum + size))]);
}

const PRE_SKIP = 312;
const headers = Buffer.concat([voiceNote(''), page(0, [40])]);

it('reads the duration, and draws speech higher than a pause', () => {
  const fields = voiceFields(Buffer.concat([headers, page(9600, [300, 300]), page(19_200 + PRE_SKIP, [4, 60])]));
  expect(fields.duration_secs).toBe(0.4);
  expect([...Buffer.from(fields.waveform, 'base64')]).toEqual([255, 255, 3, 51]);
});

it('has at most 256 points, whatever length a file claims or however it is cut', () => {
  const whole = Buffer.concat([headers, page(2 ** 50, [10, 600])]);
  expect(Buffer.from(voiceFields(whole).waveform, 'base64')).toHaveLength(256);
  for (let length = 0; length < 200; length++) expect(() => voiceFields(whole.subarray(0, length))).not.toThrow();
});

it('takes no Ogg file of another codec', () => {
  expect(voiceFields(page(0, [30]))).toBeUndefined();
});
