import { type ImportSettings, LIMITS, PersonaFile, parseRequest } from '@kith/contracts';
import { archiveIn, documentAt, isArchive, openArchive } from './archive.ts';
import { type Container, pictureOf } from './assets.ts';
import { fromBase64, hasAt, latin1 } from './bytes.ts';
import { parseDocument } from './document.ts';
import type { Draft } from './draft.ts';
import { fromExtension } from './extension.ts';
import { isAgnai, readAgnai } from './formats/agnai.ts';
import { isBackyard, readBackyard, readByaf } from './formats/backyard.ts';
import { dataOf, isCard, readCard } from './formats/card.ts';
import { isEliza, readEliza } from './formats/eliza.ts';
import { isWebui, readWebui } from './formats/webui.ts';
import { type Fields, fieldsOf } from './loose.ts';
import { cardIn } from './pictures/embedded.ts';
import { kindOfPicture } from './pictures/index.ts';
import { isPlainPng } from './pictures/png.ts';
import { unpacksTooFar, unreadable } from './refusal.ts';
import { settle } from './settle.ts';
import { writeCharacter as writeOwnFile } from './write.ts';
import { writeCard, writeCardInPng } from './write-card.ts';

export { type LoreEntry, loreWarnings, readLoreEntry } from './lore-entry.ts';
export { mediaTypeOf, readPicture, withoutMetadata } from './pictures/index.ts';
export { SEED_IN_PROMPT } from './settle.ts';
export { checkExportSize } from './write.ts';
export { parseDocument };

export interface Character {
  file: PersonaFile;
  /** The picture is a PNG, a JPEG or a WebP, or null if the file has none. */
  picture: Uint8Array | null;
  warnings: string[];
}

/** What a file holds: Kith's own fields, or another program's character with the `extension` of a card that Kith wrote. */
type Contents = Container & ({ own: Fields } | { draft: Draft; extension?: unknown });

function inDocument(value: unknown, warnings: string[]): Contents {
  const file = fieldsOf(value);
  if (!('spec' in file)) {
    if (['kith', 'seed', 'displayName'].some((field) => field in file)) return { own: file };
    if (isEliza(file)) return { draft: readEliza(file, warnings) };
    if (isAgnai(file)) return { draft: readAgnai(file, warnings) };
    if (isBackyard(file)) return { draft: readBackyard(file, warnings) };
    if (isWebui(file)) return { draft: readWebui(file, warnings) };
  }
  if (isCard(file)) return { draft: readCard(file, warnings), extension: fieldsOf(dataOf(file).extensions).kith };
  throw unreadable(
    "it is no Character Card, no character of Agnai, Backyard, elizaOS or text-generation-webui, and lacks the `displayName` and `seed` of Kith's own files",
  );
}

function inArchive(bytes: Uint8Array, warnings: string[]): Contents {
  const files = openArchive(bytes);
  const contents = files.has('card.json')
    ? inDocument(documentAt(files, 'card.json'), warnings)
    : { draft: readByaf(files, warnings) };
  return { ...contents, fileAt: (path) => files.get(path) };
}

function inPicture(bytes: Uint8Array, warnings: string[]): Contents | undefined {
  const kind = kindOfPicture(bytes);
  if (!kind) return undefined;
  const split = kind.split(bytes);
  const { picture, texts, rest } = split;
  const archive = rest && archiveIn(rest);
  if (archive) return { ...inArchive(archive, warnings), picture };

  const card = cardIn(split);
  if (!card)
    throw unreadable(
      picture
        ? `the ${kind.name} has no card in it. Chat apps and image editors strip it, so use the original file`
        : `the ${kind.name} is cut off`,
    );
  if (!picture) warnings.push(`The picture was left out: the ${kind.name} is cut off or damaged.`);
  const value = parseDocument(card, (why) => unreadable(`the card inside the ${kind.name} is damaged: ${why}`));
  function fileAt(path: string): Uint8Array | undefined {
    const text = texts?.get(`chara-ext-asset_:${path.toLowerCase()}`);
    return text && fromBase64(latin1(text()));
  }
  // A persona that Kith exported without a picture comes back without one.
  return { ...inDocument(value, warnings), picture: picture && isPlainPng(picture) ? null : picture, fileAt };
}

function contentsOf(bytes: Uint8Array, warnings: string[]): Contents {
  if (bytes.length > LIMITS.fileBytes) throw unpacksTooFar();
  if (isArchive(bytes)) return inArchive(bytes, warnings);
  if (hasAt(bytes, 0, 'GIF8') || (bytes[0] === 0 && hasAt(bytes, 4, 'ftyp')))
    throw unreadable('of pictures, only a PNG, a WebP or a JPEG can hold a card');
  return inPicture(bytes, warnings) ?? inDocument(parseDocument(bytes, unreadable), warnings);
}

/** Reads any character file, told apart by its bytes and never by its name. */
export function readCharacter(bytes: Uint8Array, overrides: ImportSettings = {}): Character {
  const warnings: string[] = [];
  const contents = contentsOf(bytes, warnings);
  const fields =
    'own' in contents
      ? contents.own
      : (fromExtension(contents.extension, contents.draft, overrides, warnings) ?? settle(contents.draft, warnings));
  const picture = pictureOf(('draft' in contents && contents.draft.assets) || [], contents, warnings);
  // An empty value in YAML is null, and means that nothing was said.
  const given = Object.entries({ ...fields, ...overrides }).filter(([, item]) => item !== null && item !== undefined);
  return { file: parseRequest(PersonaFile, Object.fromEntries(given)), picture, warnings };
}

/** Writes Kith's own file, or a V3 card. A card in a PNG goes inside `picture`, if that is one. */
export function writeCharacter(
  file: PersonaFile,
  format: 'json' | 'yaml' | 'card' | 'png',
  picture: Uint8Array | null = null,
): Uint8Array {
  if (format === 'card') return writeCard(file);
  return format === 'png' ? writeCardInPng(file, picture) : writeOwnFile(file, format);
}
