import { DOCUMENT_EXTENSIONS, type DocumentFormat } from '@kith/contracts';
import { DocumentError } from './document.ts';

const FORMATS: Record<string, DocumentFormat> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.txt': 'text',
  '.html': 'html',
  '.htm': 'html',
  '.pdf': 'pdf',
  '.docx': 'docx',
  '.json': 'world_info',
} satisfies Record<(typeof DOCUMENT_EXTENSIONS)[number], DocumentFormat>;

const ZIP = 'PK\x03\x04';
const OLE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';

/** Matches the start of a JSON object in UTF-8 or UTF-16, with or without a byte order mark. */
const JSON_OBJECT = /^[\s\0\x80-\xff]{0,3}[\s\0]*\{[\s\0]*"/;

const unsupported = (message: string): DocumentError => new DocumentError('document_unsupported', message);

/** Office keeps both its old formats and an encrypted file of its new ones in an OLE container. */
function refusalOfOle(file: Buffer): DocumentError {
  return file.includes('EncryptedPackage', 0, 'utf16le')
    ? new DocumentError('document_encrypted', 'The file is encrypted. Save a copy without the password.')
    : unsupported("The file is in one of Office's old formats, such as .doc. Save it as .docx or as PDF.");
}

/** Tells a PDF and a DOCX by their bytes, and the other formats by the name. */
export function formatOf(name: string, bytes: Uint8Array): DocumentFormat {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = file.toString('latin1', 0, 1024);
  if (start.startsWith('%PDF-')) return 'pdf';
  if (start.startsWith(ZIP)) return 'docx';
  if (start.startsWith(OLE)) throw refusalOfOle(file);
  if (start.startsWith('{\\rtf')) throw unsupported('The file is RTF. Save it as .docx or as PDF.');

  // Read as text, World Info would give away the entries that wait for a key.
  const unnamed = JSON_OBJECT.test(start) ? '.json' : '.txt';
  const extension = /\.[a-z][a-z0-9]{0,9}$/.exec(name.slice(-11).toLowerCase())?.[0] ?? unnamed;
  const format = FORMATS[extension];
  if (!format)
    throw unsupported(`Kith does not read ${extension} files. Save it as one of ${DOCUMENT_EXTENSIONS.join(', ')}.`);
  // PDF readers allow some bytes before the header.
  if (format === 'docx' || (format === 'pdf' && !start.includes('%PDF-')))
    throw new DocumentError(
      'document_broken',
      `The file is named ${extension}, but is not in that format. Save or download it again, or correct its name.`,
    );
  return format;
}
