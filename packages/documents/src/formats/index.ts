import type { CalendarError, DocumentFormat } from '@kith/contracts';
import type { CalendarJob, ReadCalendar } from '../calendar/feed.ts';
import { type Contents, DocumentError } from '../document.ts';

export type Job = { format: DocumentFormat; bytes: Uint8Array } | CalendarJob;

/** An error loses its class and its fields between threads, so a refusal travels as data. */
export type Outcome = Contents | ReadCalendar | CalendarError | { refusal: Pick<DocumentError, 'code' | 'message'> };

/** Each format's library is loaded when its first file comes. */
const FORMATS: Record<DocumentFormat, (bytes: Uint8Array) => Promise<Contents>> = {
  text: async (bytes) => (await import('./text.ts')).readText(bytes),
  markdown: async (bytes) => (await import('./markdown.ts')).readMarkdown(bytes),
  html: async (bytes) => (await import('./html.ts')).readHtml(bytes),
  pdf: async (bytes) => (await import('./pdf.ts')).readPdf(bytes),
  docx: async (bytes) => (await import('./docx.ts')).readDocx(bytes),
  world_info: async (bytes) => (await import('./world-info.ts')).readWorldInfo(bytes),
};

export async function readFormat(job: Job): Promise<Outcome> {
  if (job.format === 'calendar') return (await import('../calendar/feed.ts')).readFeed(job);
  try {
    return await FORMATS[job.format](job.bytes);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    return { refusal: { code: error.code, message: error.message } };
  }
}
