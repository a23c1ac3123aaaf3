import { decodeText } from '@kith/contracts';
import type { Paragraph } from '../blocks.ts';
import { cut } from '../cut.ts';
import { type Contents, DocumentError } from '../document.ts';

/** Decodes a file, and gives it one kind of line ending, with no spaces before it. */
export function textOf(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  if (text === null)
    throw new DocumentError('document_unsupported', 'The file is not text in UTF-8 or UTF-16. Save it as UTF-8.');
  return text.replace(/\r\n?/g, '\n').replace(/(?<![ \t])[ \t]+$/gm, '');
}

function* paragraphsOf(text: string): Generator<Paragraph> {
  let start = 0;
  for (const emptyLine of text.matchAll(/\n[^\S\n]*\n|\f/g)) {
    yield { text: text.slice(start, emptyLine.index) };
    start = emptyLine.index;
  }
  yield { text: text.slice(start) };
}

export function readText(bytes: Uint8Array): Contents {
  return { passages: cut(paragraphsOf(textOf(bytes))), warnings: [] };
}
