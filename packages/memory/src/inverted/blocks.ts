// A row of `postings` holds one term's postings for a block of places, four bytes each: the place within the block, how
// often the text has the term, and the text's length. Changing this form needs a migration.

/** A text that has a term. */
export interface Posting {
  /** The text's number within its index. Messages that follow each other have places that follow each other. */
  place: number;
  count: number;
  /** How many terms the text has. */
  length: number;
}

export const POSTING_BYTES = 4;

/** A longer block would make each addition rewrite more, and a shorter one would make each search read more rows. */
export const BLOCK_PLACES = 4096;
const LARGEST_BYTE = 255;

export const blockOf = (place: number): number => Math.floor(place / BLOCK_PLACES);

/** Packs postings of one block. A count or a length above 255 is stored as 255. */
export function pack(postings: Posting[]): Buffer {
  const bytes = Buffer.allocUnsafe(postings.length * POSTING_BYTES);
  for (const [index, { place, count, length }] of postings.entries()) {
    const at = index * POSTING_BYTES;
    bytes.writeUInt16BE(place % BLOCK_PLACES, at);
    bytes[at + 2] = Math.min(count, LARGEST_BYTE);
    bytes[at + 3] = Math.min(length, LARGEST_BYTE);
  }
  return bytes;
}

/** Unpacks the postings of one block, and adds them to those that are given. */
export function unpack(block: number, bytes: Buffer, postings: Posting[] = []): Posting[] {
  for (let at = 0; at < bytes.length; at += POSTING_BYTES)
    postings.push({
      place: block * BLOCK_PLACES + bytes.readUInt16BE(at),
      count: bytes[at + 2] as number,
      length: bytes[at + 3] as number,
    });
  return postings;
}

/** A text as an index sees it. */
export interface Indexed {
  place: number;
  /** The text's terms, with repeats. */
  terms: number[];
  length: number;
}

/** Each term's postings. */
export type Postings = Map<number, Posting[]>;

/** Turns texts into postings, and adds them to those that are given. */
export function postingsOf(texts: Indexed[], postings: Postings = new Map()): Postings {
  for (const { place, terms, length } of texts)
    for (const term of terms) {
      const list = postings.get(term);
      const last = list?.at(-1);
      if (last?.place === place) last.count++;
      else if (list) list.push({ place, count: 1, length });
      else postings.set(term, [{ place, count: 1, length }]);
    }
  return postings;
}
