import { decodeText } from '@kith/contracts';
import { type Unzipped, unzipSync, zipSync } from 'fflate';
import mammoth from 'mammoth';
import { cut } from '../cut.ts';
import { broken, type Contents, DocumentError, tooLarge } from '../document.ts';
import { MAX_UNPACKED_MB } from '../limits.ts';
import { headingStyles } from './docx-styles.ts';
import { blocksOfHtml } from './html-blocks.ts';

const MAX_PARTS = 10_000;

/** Mammoth ends each footnote with a link back to its place. */
const BACK_LINK = /<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g;

/** The footnotes follow the text, and do not belong under its last heading. */
const FIRST_NOTE = /<ol><li id="(?:foot|end)note-/;

/** Unpacks the XML. No part grows past the size that it declares, so a header that lies gains nothing. */
function xmlPartsOf(bytes: Uint8Array): Unzipped {
  let size = 0;
  let count = 0;
  return unzipSync(bytes, {
    filter({ name, size: packed, originalSize }) {
      if (++count > MAX_PARTS) throw tooLarge(`The file has more than ${MAX_PARTS} parts`);
      if (!/\.(?:xml|rels)$/i.test(name)) return false;
      size += Math.max(packed, originalSize);
      if (size > MAX_UNPACKED_MB * 1_048_576)
        throw tooLarge(`The file's text unpacks to more than ${MAX_UNPACKED_MB} MB`);
      return true;
    },
  });
}

async function htmlOf(bytes: Uint8Array): Promise<{ html: string; warnings: string[] }> {
  const parts = xmlPartsOf(bytes);
  if (!Object.keys(parts).some((name) => name.startsWith('word/')))
    throw new DocumentError(
      'document_unsupported',
      'The file is a zip archive that is not a Word document, such as an ODT, an EPUB or a spreadsheet. Save it as .docx or as PDF.',
    );
  const styles = decodeText(parts['word/styles.xml'] ?? new Uint8Array()) ?? '';
  // Mammoth sets no limit on what it unpacks, so it is given only the parts that were measured.
  const { value, messages } = await mammoth.convertToHtml(
    { buffer: Buffer.from(zipSync(parts, { level: 0 })) },
    {
      styleMap: headingStyles(styles),
      includeEmbeddedStyleMap: false,
      externalFileAccess: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  const lacks = (element: RegExp): boolean => messages.some(({ message }) => element.test(message));
  const warnings = [];
  if (lacks(/ignored: .*oMath/)) warnings.push('Equations were left out.');
  if (lacks(/ignored: .*altChunk/))
    warnings.push('Text that is embedded in another format was left out. Open the file in Word and save it again.');
  return { html: value.replace(BACK_LINK, '').replace(FIRST_NOTE, '<h1>Notes</h1>$&'), warnings };
}

export async function readDocx(bytes: Uint8Array): Promise<Contents> {
  const { html, warnings } = await htmlOf(bytes).catch((error: unknown) => {
    throw error instanceof DocumentError ? error : broken('DOCX file');
  });
  const passages = cut(blocksOfHtml(html, { headed: true }));
  if (passages.length === 0 && html.includes('<img'))
    throw new DocumentError('document_scanned', 'The file has pictures but no text. Run OCR on it first.');
  return { passages, warnings };
}
