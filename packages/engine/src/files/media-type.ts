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

/** These formats have a signature, and may be all text. */
const SIGNED_TEXT = /^(text\/|application\/(pdf|rtf|postscript))/;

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
  if (signed && SIGNED_TEXT.test(signed)) return signed;

  // Text may begin like a signature: "BMW" like a bitmap, and the mark of UTF-16 like an MPEG frame. No picture, sound or
  // video is all text. UTF-16 has binary bytes, and so has text with a stray NUL.
  const claimsText = named !== undefined || UTF16_MARK.test(start);
  if (BINARY.test(start) && !(claimsText && isText(head))) return signed ?? UNKNOWN_TYPE;
  const isSvg = /^(\xef\xbb\xbf)?\s*</.test(start) && FIRST_TAG.exec(start)?.[1] === 'svg';
  return named ?? (isSvg ? SVG : 'text/plain');
}

/** Gives an attachment's type for a file. An SVG is a document, since it may hold a script. */
export function kindOf(mediaType: string): 'image' | 'audio' | 'video' | 'document' {
  const [family] = mediaType.split('/');
  return mediaType !== SVG && (family === 'image' || family === 'audio' || family === 'video') ? family : 'document';
}
