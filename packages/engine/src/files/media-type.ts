import { extname } from 'node:path';
import { decodeText } from '@kith/contracts';

/** Text has no signature, so the name says which kind it is. */
const TEXT_TYPES = new Map([
  ['.txt', 'text/plain'],
  ['.md', 'text/markdown'],
  ['.markdown', 'text/markdown'],
  ['.html', 'text/html'],
  ['.htm', 'text/html'],
  ['.csv', 'text/csv'],
  ['.json', 'application/json'],
]);

const SVG = 'image/svg+xml';
export const UNKNOWN_TYPE = 'application/octet-stream';

// biome-ignore lint/suspicious/noControlCharactersInRegex: These are the bytes that WHATWG's MIME Sniffing calls binary.
const BINARY = /[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/;
const UTF16_MARK = /^(\xff\xfe|\xfe\xff)/;

/** Matches the first tag. A declaration, a doctype and a comment begin with other characters. */
const FIRST_TAG = /<([a-z][\w:-]*)/i;

/** The head may end with the first half of a surrogate pair, which a second try leaves out. */
const isText = (head: Buffer): boolean => (decodeText(head) ?? decodeText(head.subarray(0, -2))) !== null;

/** Finds a file's type from its first bytes. Its name only tells one kind of text from another. */
export async function mediaTypeOf(head: Buffer, name: string | null): Promise<string> {
  const { fileTypeFromBuffer } = await import('file-type');
  // The library throws on some signatures that are followed by nonsense.
  const signed = (await fileTypeFromBuffer(head).catch(() => undefined))?.mime.split(';')[0];
  const start = head.toString('latin1', 0, 4096);
  const named = TEXT_TYPES.get(extname(name ?? '').toLowerCase());
  // The mark of UTF-16 is also a valid start of an MPEG frame.
  if (UTF16_MARK.test(start) && isText(head)) return named ?? 'text/plain';
  // Without a mark, UTF-16 has zero bytes, and only its name tells it from a format that is not known.
  if (BINARY.test(start)) return signed ?? (named && isText(head) ? named : UNKNOWN_TYPE);

  // Text may begin like a signature, as "BMW" does like a bitmap's. No picture, sound or video is all text.
  if (signed && /^(text\/|application\/(pdf|rtf|postscript))/.test(signed)) return signed;
  const isSvg = /^(\xef\xbb\xbf)?\s*</.test(start) && FIRST_TAG.exec(start)?.[1] === 'svg';
  return named ?? (isSvg ? SVG : 'text/plain');
}

/** Gives an attachment's type for a file. An SVG is a document, since it may hold a script. */
export function kindOf(mediaType: string): 'image' | 'audio' | 'video' | 'document' {
  const [family] = mediaType.split('/');
  return mediaType !== SVG && (family === 'image' || family === 'audio' || family === 'video') ? family : 'document';
}
