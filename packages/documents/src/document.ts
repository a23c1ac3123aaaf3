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
