import { KithError, LIMITS } from '@kith/contracts';
import { Unzlib } from 'fflate';
import { feed, joined, latin1, unpacksTooFar, unreadable } from './refusal.ts';

export const isPng = (bytes: Uint8Array): boolean => bytes[0] === 0x89 && latin1(bytes.subarray(1, 4)) === 'PNG';

function inflated(bytes: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  let size = 0;
  const stream = new Unzlib((part) => {
    size += part.length;
    if (size > LIMITS.fileBytes) throw unpacksTooFar();
    parts.push(part);
  });
  feed(bytes, stream);
  return joined(parts);
}

/** Returns the text that follows the keyword in a text chunk, inflated if it is compressed. */
function textOf(type: string, rest: Uint8Array): Uint8Array {
  if (type === 'tEXt') return rest;
  if (type === 'zTXt') return inflated(rest.subarray(1));
  const text = rest.subarray(rest.indexOf(0, rest.indexOf(0, 2) + 1) + 1);
  return rest[0] === 1 ? inflated(text) : text;
}

function decoded(type: string, rest: Uint8Array): Uint8Array {
  try {
    const bytes = textOf(type, rest);
    const text = latin1(bytes).replace(/[\s\0]/g, '');
    if (text.startsWith('{')) return bytes;
    const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
    return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  } catch (error) {
    throw error instanceof KithError ? error : unreadable('the card inside the PNG is damaged');
  }
}

/**
 * Splits a PNG into its cards, by keyword, and the picture without them, since cards contain notes that are not for
 * users.
 */
export function splitPng(bytes: Uint8Array): { cards: Map<string, () => Uint8Array>; picture: Uint8Array | null } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const cards = new Map<string, () => Uint8Array>();
  const kept = [bytes.subarray(0, 8)];
  let whole = false;
  for (let at = 8, chunks = 0; at + 12 <= bytes.length && chunks < 100_000; chunks++) {
    const end = at + 12 + view.getUint32(at);
    if (end > bytes.length) break;
    const type = latin1(bytes.subarray(at + 4, at + 8));
    const data = bytes.subarray(at + 8, end - 4);
    const split = data.subarray(0, 80).indexOf(0);
    if (['tEXt', 'zTXt', 'iTXt'].includes(type))
      cards.set(latin1(data.subarray(0, Math.max(0, split))).toLowerCase(), () =>
        decoded(type, data.subarray(split + 1)),
      );
    else if (!whole) kept.push(bytes.subarray(at, end));
    whole ||= type === 'IEND';
    at = end;
  }
  return { cards, picture: whole ? joined(kept) : null };
}
