import { type ImportSettings, LIMITS, PersonaFile, parseRequest } from '@kith/contracts';
import { isCard, readCard } from './card.ts';
import { isArchive, unzip } from './charx.ts';
import { parseDocument } from './document.ts';
import { isEliza, readEliza } from './eliza.ts';
import { type Fields, fieldsOf, isFields, listOf, textOf } from './loose.ts';
import { isPng, splitPng } from './png.ts';
import { unpacksTooFar, unreadable } from './refusal.ts';
import { settle } from './settle.ts';

export { checkExportSize, writeCharacter } from './write.ts';
export { parseDocument };

export interface Character {
  file: PersonaFile;
  /** The picture is a PNG, or null if the file has none. */
  picture: Uint8Array | null;
  warnings: string[];
}

interface Opened {
  value: unknown;
  picture: Uint8Array | null;
}

function openPng(bytes: Uint8Array): Opened {
  const { cards, picture } = splitPng(bytes);
  const card = cards.get('ccv3') ?? cards.get('chara');
  if (card)
    return { value: parseDocument(card(), (why) => unreadable(`the card inside the PNG is damaged: ${why}`)), picture };
  throw unreadable(
    picture
      ? 'the PNG has no card in it. Chat apps and image editors strip it, so use the original file'
      : 'the PNG is cut off',
  );
}

function openArchive(bytes: Uint8Array): Opened {
  const files = unzip(bytes);
  const card = files.get('card.json') ?? [...files].find(([name]) => /^[^/]+\/card\.json$/.test(name))?.[1];
  if (!card) throw unreadable('a CHARX file must have a card.json, and this has none');
  const value = parseDocument(card, (why) => unreadable(`its card.json is damaged: ${why}`));
  const icon = listOf(fieldsOf(fieldsOf(value).data).assets)
    .map(fieldsOf)
    .find(({ type }) => type === 'icon');
  const picture = files.get(textOf(icon?.uri).replace(/^embedd?ed:\/\//, ''));
  return { value, picture: picture && isPng(picture) ? splitPng(picture).picture : null };
}

function ownFields(value: unknown, warnings: string[]): Fields {
  if (isFields(value)) {
    if (['kith', 'seed', 'displayName'].some((field) => field in value) && !('spec' in value)) return value;
    if (isEliza(value) && !('spec' in value)) return settle(readEliza(value, warnings), warnings);
    if (isCard(value)) return settle(readCard(value, warnings), warnings);
  }
  throw unreadable(
    "it is no Character Card, no elizaOS character, and lacks the `displayName` and `seed` of Kith's own files",
  );
}

/** Reads any character file, told apart by its bytes and never by its name. */
export function readCharacter(bytes: Uint8Array, overrides: ImportSettings = {}): Character {
  if (bytes.length > LIMITS.fileBytes) throw unpacksTooFar();
  const { value, picture } = isPng(bytes)
    ? openPng(bytes)
    : isArchive(bytes)
      ? openArchive(bytes)
      : { value: parseDocument(bytes, unreadable), picture: null };
  const warnings: string[] = [];
  // An empty value in YAML is null, and means that nothing was said.
  const given = Object.entries({ ...ownFields(value, warnings), ...overrides }).filter(
    ([, item]) => item !== null && item !== undefined,
  );
  return { file: parseRequest(PersonaFile, Object.fromEntries(given)), picture, warnings };
}
