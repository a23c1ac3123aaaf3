import { LIMITS } from '@kith/contracts';
import { formatOf } from './detect.ts';
import { DocumentError, type ReadDocument, tooLarge } from './document.ts';
import { readText } from './formats/text.ts';
import { BUDGET } from './limits.ts';
import { createReaders } from './readers.ts';

export { type ReadCalendar, readCalendar } from './calendar/index.ts';
export { DocumentError, type DocumentErrorCode, type DocumentPassage, type ReadDocument } from './document.ts';

/** Plain text of this size is cut in less time than a reader takes to start. */
const SMALL_TEXT_BYTES = 32_768;

const readApart = createReaders(BUDGET);

const empty = (): DocumentError => new DocumentError('document_empty', 'The file has no text. Upload one that has.');

/**
 * Reads a file and cuts it into passages. A file that cannot be read is refused with a `DocumentError`. After any other
 * error, such as the signal's reason, the same file can be tried again.
 */
export async function readDocument(name: string, bytes: Uint8Array, signal?: AbortSignal): Promise<ReadDocument> {
  signal?.throwIfAborted();
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(`The file is larger than 20 MB (${LIMITS.fileBytes} bytes)`);
  if (bytes.length === 0) throw empty();
  const format = formatOf(name, bytes);
  const small = format === 'text' && bytes.length <= SMALL_TEXT_BYTES;
  const contents = small ? readText(bytes) : await readApart({ format, bytes }, signal);
  if (contents.passages.length === 0) throw empty();
  return { format, ...contents };
}
