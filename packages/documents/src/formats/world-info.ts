import { loreWarnings, parseDocument, readLoreEntry } from '@kith/core';
import { addPassage, MAX_HEADING_SIZE } from '../cut.ts';
import { type Contents, DocumentError, type DocumentPassage } from '../document.ts';
import { MAX_SIZE, split } from '../split.ts';

/** An entry that enters a prompt by its keys, or always, stays whole up to this length. */
const MAX_ENTRY_SIZE = 2400;

const at = (value: unknown, field: string): unknown => (value as Record<string, unknown> | null | undefined)?.[field];

function refusal(why: string): DocumentError {
  const code = /more than \d/.test(why) ? 'document_too_large' : 'document_broken';
  const fix = code === 'document_broken' ? 'Correct it, or export it again' : 'Split it into smaller files';
  return new DocumentError(code, `The World Info file cannot be read: ${why}. ${fix}.`);
}

/** Finds the entries of World Info, of a `lorebook_v3` file, or of a card's `character_book`. */
function entriesIn(file: unknown, warnings: string[]): unknown[] {
  const data = at(file, 'data') ?? file;
  const ofCard = at(data, 'character_book');
  const entries = at(file, 'entries') ?? at(ofCard ?? data, 'entries');
  if (!entries || typeof entries !== 'object')
    throw new DocumentError(
      'document_unsupported',
      'The JSON has no `entries`, so it is not World Info or a lorebook. To have it read as text, name it .txt.',
    );
  if (ofCard) warnings.push('The file is a character card, of which only the lorebook was read.');
  const book = ofCard ?? data;
  if (at(book, 'recursive_scanning') === true)
    warnings.push("Recursive scanning is ignored: one entry's text does not bring in another.");
  return Object.values(entries);
}

export function readWorldInfo(bytes: Uint8Array): Contents {
  const warnings: string[] = [];
  const entries = entriesIn(parseDocument(bytes, refusal), warnings).map(readLoreEntry);
  const passages: DocumentPassage[] = [];
  for (const { text, title, lore, constant, warnings: ofEntry } of entries) {
    if (!text) ofEntry.push('Lorebook entries that were left out, since they have no content');
    const heading = title.slice(0, MAX_HEADING_SIZE).toWellFormed().replace(/\s+/g, ' ') || null;
    if (title.length > MAX_HEADING_SIZE)
      ofEntry.push(`Lorebook entries whose title was cut to ${MAX_HEADING_SIZE} characters`);
    const staysWhole = (lore || constant) && text.length <= MAX_ENTRY_SIZE;
    for (const piece of split(text, staysWhole ? MAX_ENTRY_SIZE : MAX_SIZE))
      addPassage(passages, { text: piece, heading, page: null, lore, constant });
  }
  return { passages, warnings: [...warnings, ...loreWarnings(entries)] };
}
