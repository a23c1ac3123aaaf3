import { KithError, LIMITS } from '@kith/contracts';
import { Unzip, UnzipInflate } from 'fflate';
import { feed, joined, unpacksTooFar, unreadable } from './refusal.ts';

/** Recognizes a zip or a JPEG. Some editors put a JPEG in front of the archive, so that it shows as a picture. */
export const isArchive = ([first, second, third]: Uint8Array): boolean =>
  (first === 0x50 && second === 0x4b && (third ?? 9) < 9) || (first === 0xff && second === 0xd8);

const MAX_FILES = 5000;

/** Unpacks every file of a zip, by name. Sizes are counted as they unpack, since a header can lie. */
export function unzip(bytes: Uint8Array): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  let size = 0;
  let count = 0;
  const archive = new Unzip((file) => {
    if (++count > MAX_FILES) throw unreadable(`the archive has more than ${MAX_FILES} files`);
    if ((file.originalSize ?? 0) > LIMITS.fileBytes) throw unpacksTooFar();
    const parts: Uint8Array[] = [];
    file.ondata = (error, part, final) => {
      if (error) throw error;
      size += part.length;
      if (size > LIMITS.fileBytes) throw unpacksTooFar();
      parts.push(part);
      if (final) files.set(file.name, joined(parts));
    };
    file.start();
  });
  archive.register(UnzipInflate);
  try {
    feed(bytes, archive);
  } catch (error) {
    throw error instanceof KithError ? error : unreadable('the archive is damaged or cut off');
  }
  return files;
}
