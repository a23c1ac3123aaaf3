import { KithError } from '@kith/contracts';
import { hasAt } from '../bytes.ts';
import { Incoming } from './incoming.ts';
import { splitJpeg, stripJpeg } from './jpeg.ts';
import { splitPng, stripPng } from './png.ts';
import type { Split } from './split.ts';
import { splitWebp, stripWebp } from './webp.ts';

interface Kind {
  name: string;
  mediaType: string;
  matches(bytes: Uint8Array): boolean;
  split(bytes: Uint8Array): Split;
  /** Passes on the picture without its metadata. It stops where it cannot follow the format. */
  strip(file: Incoming): AsyncGenerator<Uint8Array, void>;
}

const KINDS: Kind[] = [
  {
    name: 'PNG',
    mediaType: 'image/png',
    matches: (bytes) => hasAt(bytes, 0, '\x89PNG'),
    split: splitPng,
    strip: stripPng,
  },
  {
    name: 'JPEG',
    mediaType: 'image/jpeg',
    matches: (bytes) => hasAt(bytes, 0, '\xff\xd8'),
    split: splitJpeg,
    strip: stripJpeg,
  },
  {
    name: 'WebP',
    mediaType: 'image/webp',
    matches: (bytes) => hasAt(bytes, 0, 'RIFF') && hasAt(bytes, 8, 'WEBP'),
    split: splitWebp,
    strip: stripWebp,
  },
];

export const kindOfPicture = (bytes: Uint8Array): Kind | undefined => KINDS.find((kind) => kind.matches(bytes));

/** Gives the media type of a picture that `readPicture` or `readCharacter` has accepted. */
export const mediaTypeOf = (picture: Uint8Array): string => kindOfPicture(picture)?.mediaType ?? 'image/png';

/** Checks an uploaded picture, and gives it without its texts and EXIF data, which are not for users. */
export function readPicture(bytes: Uint8Array): Uint8Array {
  const kind = kindOfPicture(bytes);
  if (!kind)
    throw new KithError('invalid_image', bytes.length > 0 ? 'The file is no PNG, JPEG or WebP.' : 'The file is empty.');
  const { picture } = kind.split(bytes);
  if (!picture) throw new KithError('invalid_image', `The ${kind.name} is cut off or damaged.`);
  return picture;
}

/**
 * Leaves out of a stream what `readPicture` leaves out of a picture. It checks nothing: any other file, and the rest of a
 * damaged picture, pass as they are. Each piece may be overwritten by the next.
 */
export async function* withoutMetadata(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const file = new Incoming(source);
  yield* kindOfPicture(await file.peek(12))?.strip(file) ?? [];
  yield* file.pass(Number.POSITIVE_INFINITY);
}
