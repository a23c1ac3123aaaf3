import type { DocumentFormat } from '@kith/contracts';
import { type Contents, DocumentError } from '../document.ts';

export interface Job {
  format: DocumentFormat;
  bytes: Uint8Array;
}

/** An error loses its class and its fields between threads, so a refusal travels as data. */
export type Outcome = Contents | { refusal: Pick<DocumentError, 'code' | 'message'> };

/** Each format's library is loaded when its first file comes. */
const FORMATS: Record<DocumentFormat, (bytes: Uint8Array) => Promise<Contents>> = {
  text: async (bytes) => (await import('./text.ts')).readText(bytes),
  markdown: async (bytes) => (await import('./markdown.ts')).readMarkdown(bytes),
  html: async (bytes) => (await import('./html.ts')).readHtml(bytes),
  pdf: async (bytes) => (await import('./pdf.ts')).readPdf(bytes),
  docx: async (bytes) => (await import('./docx.ts')).readDocx(bytes),
  world_info: async (bytes) => (await import('./world-info.ts')).readWorldInfo(bytes),
};

export async function readFormat({ format, bytes }: Job): Promise<Outcome> {
  try {
    return await FORMATS[format](bytes);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    return { refusal: { code: error.code, message: error.message } };
  }
}
