/** Makes text storable in Postgres: it removes NUL, and replaces a lone surrogate with U+FFFD. */
export function cleanText(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}

/** Trims a text and cuts it to a length. A surrogate pair that the cut splits becomes U+FFFD. */
export const trimTo = (text: string, length: number): string => text.trim().slice(0, length).toWellFormed();

/** Applies `cleanText` to every string in a JSON value, keys included. */
export function cleanJson<T>(value: T): T {
  if (typeof value === 'string') return cleanText(value) as T;
  if (Array.isArray(value)) return value.map(cleanJson) as T;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [cleanText(key), cleanJson(item)])) as T;
}

/**
 * Tells UTF-16 from UTF-8 by the byte order mark, or by the zero byte of a first character in Latin-1. `TextDecoder`
 * must be told the encoding, and the libraries that choose one take UTF-16 without a mark for something else.
 */
function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}

/**
 * Reads UTF-8 or UTF-16, with or without a byte order mark. Other encodings give null: their bytes do not say
 * which code page they are in, and a guess would corrupt names silently.
 */
export function decodeText(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes).replace(/^\uFEFF+/, '');
  } catch {
    return null;
  }
}

/** Control characters, the line separators, and the marks that reverse the direction of what follows. */
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Replaces each control character with its JSON and YAML escape, so that a terminal shows it and does not obey it. */
export function escapeControls(text: string): string {
  return text.replace(
    CONTROL,
    (each) => SHORT_ESCAPES[each] ?? `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
