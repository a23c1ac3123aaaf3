// The manifest pins unpdf, since its later versions need Node 22.
import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { cut } from '../cut.ts';
import { broken, type Contents, DocumentError, tooLarge } from '../document.ts';
import { MAX_PAGES } from '../limits.ts';
import { blocksOfPages } from './pdf-blocks.ts';
import { type Line, linesOf, withoutRunningLines } from './pdf-lines.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

// Node 20 lacks this method. Without it, PDF.js stops listing what a page draws at the first font.
ArrayBuffer.prototype.transferToFixedLength ??= function (this: ArrayBuffer, length?: number) {
  return this.slice(0, length);
};

const { OPS } = await getResolvedPDFJS();
const PICTURES = new Set([
  OPS.paintImageXObject,
  OPS.paintImageXObjectRepeat,
  OPS.paintInlineImageXObject,
  OPS.paintImageMaskXObject,
  OPS.paintImageMaskXObjectGroup,
]);

/** A scanner's stamp or a page number is shorter than this. */
const LITTLE_TEXT = 80;

/** Looking for a page's pictures decodes them, so only this many are looked at. The rest count as most of those did. */
const MAX_INSPECTED = 20;

const MAX_RANGES = 30;

/** A font that does not say what its glyphs mean gives control characters and private ones. */
const NO_LETTER = /[\p{Cc}\p{Co}\ufffd]/gu;

const UNREADABLE_FONT = 'a font whose letters Kith cannot decode. Print it to a new PDF, or run OCR on it.';

const textOn = (lines: Line[]): string => lines.map(({ text }) => text).join('');

/** Names pages as in "Pages 2, 5-7". */
function named(pages: number[]): string {
  const ranges: [number, number][] = [];
  for (const page of pages) {
    const last = ranges.at(-1);
    if (last?.[1] === page - 1) last[1] = page;
    else ranges.push([page, page]);
  }
  const shown = ranges.slice(0, MAX_RANGES).map(([from, to]) => (from === to ? from : `${from}-${to}`));
  return `${pages.length === 1 ? 'Page' : 'Pages'} ${shown.join(', ')}${ranges.length > MAX_RANGES ? ' and more' : ''}`;
}

async function openPdf(bytes: Uint8Array, onMissingCMap: () => void): Promise<Pdf> {
  // PDF.js gets its fonts and character maps from this class, so no name in a PDF leads to a file or an address.
  class NoData {
    async fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === 'cMapUrl') onMissingCMap();
      throw new Error('Kith loads nothing for a PDF.');
    }
  }
  try {
    return await getDocumentProxy(bytes, {
      BinaryDataFactory: NoData,
      useWorkerFetch: false,
      isEvalSupported: false,
      verbosity: 0,
    });
  } catch (error) {
    if (/password|encryption/i.test(String(error)))
      throw new DocumentError('document_encrypted', 'The PDF needs a password. Save a copy without one.');
    throw broken('PDF');
  }
}

/** Returns the lines of each page, or null for a page that is damaged. */
async function pagesOf(pdf: Pdf): Promise<(Line[] | null)[]> {
  if (pdf.numPages > MAX_PAGES) throw tooLarge(`The PDF has ${pdf.numPages} pages, and the limit is ${MAX_PAGES}`);
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    try {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      pages.push(linesOf(items.filter((item) => 'str' in item)));
      page.cleanup();
    } catch {
      pages.push(null);
    }
  }
  return pages;
}

async function hasPicture(pdf: Pdf, number: number): Promise<boolean> {
  const page = await pdf.getPage(number);
  const operators = await page.getOperatorList().catch(() => null);
  page.cleanup();
  return operators?.fnArray.some((operator) => PICTURES.has(operator)) ?? false;
}

/** Returns the numbers of the pages that are pictures with next to no text. */
async function scansIn(pdf: Pdf, pages: (Line[] | null)[]): Promise<number[]> {
  const scans: number[] = [];
  let inspected = 0;
  for (const [index, lines] of pages.entries()) {
    if (!lines || textOn(lines).length >= LITTLE_TEXT) continue;
    const isScan = inspected++ < MAX_INSPECTED ? await hasPicture(pdf, index + 1) : scans.length > MAX_INSPECTED / 2;
    if (isScan) scans.push(index + 1);
  }
  return scans;
}

function isGarbled(lines: Line[]): boolean {
  const text = textOn(lines);
  return text.replace(NO_LETTER, '').length < text.length * 0.7;
}

/** Whether the pages have no text but one stamp, such as a scanner's name and the page's number. */
function hasOnlyStamp(pages: Line[][]): boolean {
  const texts = new Set(pages.map((lines) => textOn(lines).replace(/[\d\s]/g, '')).filter(Boolean));
  return texts.size <= 1 && [...texts].every((text) => text.length < LITTLE_TEXT);
}

export async function readPdf(bytes: Uint8Array): Promise<Contents> {
  const isWhole = Buffer.from(bytes.subarray(-4096)).includes('%%EOF');
  let lacksCMap = false;
  const pdf = await openPdf(bytes, () => {
    lacksCMap = true;
  });
  try {
    const found = await pagesOf(pdf);
    const scans = await scansIn(pdf, found);
    const damaged = found.flatMap((lines, index) => (lines ? [] : [index + 1]));
    const garbled = found.flatMap((lines, index) => (lines && isGarbled(lines) ? [index + 1] : []));
    const pages = found.map((lines) =>
      !lines || isGarbled(lines) ? [] : lines.map((line) => ({ ...line, text: line.text.replace(NO_LETTER, '') })),
    );
    if (scans.length > 0 && hasOnlyStamp(pages))
      throw new DocumentError('document_scanned', 'The PDF has pictures of pages but no text. Run OCR on it first.');

    const passages = cut(blocksOfPages(withoutRunningLines(pages)));
    if (passages.length === 0 && (lacksCMap || garbled.length > 0))
      throw new DocumentError('document_unsupported', `The PDF is set in ${UNREADABLE_FONT}`);
    if (passages.length === 0 && (damaged.length > 0 || !isWhole)) throw broken('PDF');

    const warnings = [];
    if (scans.length > 0)
      warnings.push(`${named(scans)}: little but a picture, which was not read. If it is a scan, run OCR on the file.`);
    if (damaged.length > 0) warnings.push(`${named(damaged)}: damaged, and left out. Save or download the file again.`);
    if (garbled.length > 0) warnings.push(`${named(garbled)}: left out, for ${UNREADABLE_FONT}`);
    if (lacksCMap) warnings.push(`Some text was left out, since the file has ${UNREADABLE_FONT}`);
    if (!isWhole) warnings.push('The file is cut off, so text may be missing. Save or download it again.');
    return { passages, warnings };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
