import type { DocumentFormat, Lore } from '@kith/contracts';

export interface DocumentPassage {
  text: string;
  /** The headings above the passage, outermost first, joined by " > ". */
  heading: string | null;
  /** The page of a PDF on which the passage is, counted from 1. */
  page: number | null;
  lore: Lore | null;
  constant: boolean;
}

export interface ReadDocument {
  format: DocumentFormat;
  passages: DocumentPassage[];
  warnings: string[];
}

export type DocumentErrorCode =
  | 'document_scanned'
  | 'document_encrypted'
  | 'document_broken'
  | 'document_too_large'
  | 'document_empty'
  | 'document_unsupported';

/** The file is at fault, so reading it again would fail again. The message names the cause and the fix. */
export class DocumentError extends Error {
  override readonly name = 'DocumentError';

  constructor(
    readonly code: DocumentErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const tooLarge = (cause: string): DocumentError =>
  new DocumentError('document_too_large', `${cause}. Split it into smaller files.`);

export const broken = (kind: string): DocumentError =>
  new DocumentError('document_broken', `The ${kind} is damaged or cut off. Save or download it again.`);

/** What the reader of one format returns. */
export type Contents = Omit<ReadDocument, 'format'>;
