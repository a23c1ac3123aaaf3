// Makes the copy of a user's picture that a model is shown.
import type { Media } from '@kith/models';
import { Unreadable } from './unreadable.ts';

/** Providers scale a larger picture down themselves, and text in a screenshot is still legible at this size. */
const LONGEST_SIDE = 1568;

/** This admits the photos of a 64-megapixel phone. */
const MOST_PIXELS = 65_000_000;

/** An interlaced picture is unpacked whole, so this bounds the memory that one takes. */
const MOST_UNPACKED_BYTES = 260_000_000;

const DECODING_SECONDS = 20;

/** SVG is left out, since it can hold a script and refer to other files. sharp's builds have no decoder for HEIC. */
const READABLE = ['jpeg', 'png', 'apng', 'webp', 'gif', 'avif', 'tiff'].map((format) => `image/${format}`);

function refuseType(mediaType: string): void {
  if (READABLE.includes(mediaType)) return;
  const format = /^image\/hei[cf]/.test(mediaType) ? 'HEIC' : mediaType.startsWith('image/svg') ? 'SVG' : mediaType;
  throw new Unreadable(`Kith does not open ${format} pictures. Send it as JPEG, PNG or WebP.`);
}

function damaged(cause: unknown): never {
  const isSlow = cause instanceof Error && cause.message.includes('timeout');
  throw new Unreadable(
    isSlow
      ? `The picture takes more than ${DECODING_SECONDS} seconds to open. Send a smaller one.`
      : 'The picture is damaged or cut off. Send it again.',
    { cause },
  );
}

async function reencode(bytes: Uint8Array): Promise<Media> {
  const { default: sharp } = await import('sharp');
  // libvips picks its decoder by itself, and would keep users' pictures in its cache.
  sharp.block({ operation: ['VipsForeignLoadSvg'] });
  sharp.cache(false);
  // Cameras write small flaws that every viewer passes over, so a warning is no reason to refuse a picture.
  const options = { failOn: 'error', autoOrient: true } as const;
  const header = await sharp(bytes, { ...options, limitInputPixels: false })
    .metadata()
    .catch(damaged);
  const { width, height, channels, depth } = header;
  if (width * height > MOST_PIXELS || width * height * channels * (depth === 'uchar' ? 1 : 2) > MOST_UNPACKED_BYTES)
    throw new Unreadable(`The picture is too large to open, at ${width} by ${height} pixels. Send a smaller one.`);
  // sharp reads only the first frame and writes no metadata, unless it is asked to.
  const scaled = await sharp(bytes, { ...options, limitInputPixels: MOST_PIXELS })
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 85 })
    .timeout({ seconds: DECODING_SECONDS })
    .toBuffer()
    .catch(damaged);
  return { bytes: scaled, mediaType: 'image/jpeg' };
}

/** A process decodes one picture at a time, off its main thread. */
let lastInLine: Promise<unknown> = Promise.resolve();

/** Gives a picture's first frame as a small, upright JPEG with no location or other metadata. */
export async function scaleDown({ bytes, mediaType }: Media): Promise<Media> {
  refuseType(mediaType);
  const scaled = lastInLine.then(() => reencode(bytes));
  lastInLine = scaled.catch(() => {});
  return scaled;
}
