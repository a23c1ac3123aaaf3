// A reader's main thread imports this file, so the file imports nothing.

export const MAX_PAGES = 5000;
export const MAX_PASSAGES = 100_000;

/** A DOCX file's text and markup may unpack to this much. Parsing takes some 60 times as much memory. */
export const MAX_UNPACKED_MB = 10;

/** The HTML parser's work for each tag grows with the number of tags that are open. */
export const MAX_HTML_DEPTH = 2000;

/** What the reading of one file may take, once it has a reader. */
export interface Budget {
  ms: number;
  memoryMb: number;
}

export const BUDGET: Budget = { ms: 120_000, memoryMb: 1024 };

export const CALENDAR_BUDGET: Budget = { ms: 30_000, memoryMb: 768 };

/** A reader exits with this code at its memory limit. Node gives the same one on Windows when V8 aborts. */
export const OUT_OF_MEMORY_EXIT = 134;

/** The second reader lets small files pass a large one. */
export const MAX_READERS = 2;
