import { decodeText } from '@kith/contracts';
import { inPieces } from '@kith/core';
import { DocumentError, type ReadDocument } from './document.ts';

export { DocumentError, type DocumentErrorCode, type DocumentPassage, type ReadDocument } from './document.ts';

/** Reads a file and cuts it into passages. A file that cannot be read is refused with a `DocumentError`. */
export async function readDocument(_name: string, bytes: Uint8Array, signal?: AbortSignal): Promise<ReadDocument> {
  signal?.throwIfAborted();
  const text = decodeText(bytes);
  if (text === null) throw new DocumentError('document_broken', 'The file is not text. Save it as UTF-8.');
  const passages = inPieces(text, 800).map((text) => ({
    text,
    heading: null,
    page: null,
    lore: null,
    constant: false,
  }));
  if (passages.length === 0) throw new DocumentError('document_empty', 'The file has no text. Add some to it.');
  return { format: 'text', passages, warnings: [] };
}
