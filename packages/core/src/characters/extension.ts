// A card that Kith wrote holds Kith's own file as an extension. Another app may have edited the card's own fields since.
import { type ImportSettings, LIMITS, PersonaFile, parseFields } from '@kith/contracts';
import type { Draft, DraftLore } from './draft.ts';
import { warnOfLeftOut } from './fitting.ts';
import { readCard } from './formats/card.ts';
import { editsForRooms, withEditsForRooms } from './in-rooms.ts';
import { type Fields, fieldsOf, isFields } from './loose.ts';
import { settle } from './settle.ts';
import { afterSeed, cardDataOf, factsInBook } from './write-card.ts';

/** No other app shows these settings, and they decide what a persona costs, may do or is told. */
const HIDDEN = [
  ...['id', 'models', 'budget', 'sampling', 'variants', 'rules', 'state'],
  ...['disclosure', 'openers', 'memory', 'collections', 'media', 'metadata', 'generated'],
] as (keyof PersonaFile)[];

const TEXTS = [
  'description',
  'personality',
  'scenario',
  'manner',
  'postHistory',
  'note',
  'greetings',
  'examples',
] as const;

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function warnOfHidden(file: PersonaFile, overrides: ImportSettings, warnings: string[]): void {
  const usual = PersonaFile.parse({ displayName: file.displayName, seed: file.seed });
  const set = HIDDEN.filter((field) => fieldsOf(overrides)[field] === undefined && !isSame(file[field], usual[field]));
  if (set.length > 0)
    warnings.push(
      `The card's Kith extension sets ${set.map((field) => `\`${field}\``).join(', ')}. Check that you want that.`,
    );
}

const contentOf = ({ text, lore, constant }: DraftLore): string => JSON.stringify([text, lore, constant]);

/** Finds the file's facts that the card no longer has as they were written, and the card's entries that are new. */
function sortLore(
  file: PersonaFile,
  written: DraftLore[],
  lore: DraftLore[],
): { gone: Set<object>; added: DraftLore[] } {
  const unmatched = new Map<string, number[]>();
  for (const [index, entry] of [...written.entries()].reverse()) {
    const key = contentOf(entry);
    const indexes = unmatched.get(key) ?? [];
    indexes.push(index);
    unmatched.set(key, indexes);
  }
  const matches = lore.map((entry) => unmatched.get(contentOf(entry))?.pop());
  const matched = new Set(matches);
  return {
    gone: new Set(factsInBook(file).filter((_, index) => !matched.has(index))),
    added: lore.filter((_, index) => matches[index] === undefined),
  };
}

/** Leaves out the fields that the description was written from, once an edit has made them part of the seed. */
function withoutDescribed(file: PersonaFile): PersonaFile {
  const hints = { personality: file.hints.personality };
  return { ...file, biography: null, hints, style: { ...file.style, description: undefined } };
}

/** Gives the file with the card's edits. They are found by writing the file as a card again, and comparing the two. */
function withEdits(file: PersonaFile, card: Draft, warnings: string[]): Fields {
  const written = readCard(cardDataOf(file), []);
  const forRooms = editsForRooms(card, written);
  // A new nickname changes what `{{char}}` means in every text.
  const edited = new Set(
    TEXTS.filter((field) => forRooms.includes('nickname') || !isSame(card[field], written[field])),
  );
  const { gone, added } = sortLore(file, written.lore ?? [], card.lore ?? []);
  const renamed = card.name !== written.name;
  const changed = [
    ...(renamed ? ['name'] : []),
    ...forRooms,
    ...edited,
    ...(added.length > 0 || gone.size > 0 ? ['lore'] : []),
  ];
  if (changed.length === 0) return file;
  warnings.push(`Another app has edited the card, and its edits were taken: ${changed.join(', ')}.`);

  const draft: Draft = { name: card.name, lore: added };
  for (const field of [...forRooms, ...edited]) Object.assign(draft, { [field]: card[field] });
  const ending = afterSeed(file);
  const keepsEnding = draft.description?.endsWith(ending) ?? true;
  if (keepsEnding && ending) draft.description = draft.description?.slice(0, -ending.length);
  const settled = settle(draft, warnings);

  const base = keepsEnding ? file : withoutDescribed(file);
  const sections = (['manner', 'scenario', 'note', 'postHistory'] as const).filter((field) => edited.has(field));
  const facts = [...file.facts.filter((fact) => !gone.has(fact)), ...settled.facts];
  warnOfLeftOut(warnings, `Facts past the first ${LIMITS.fileFacts}`, facts.length - LIMITS.fileFacts);
  const merged = {
    ...base,
    ...(renamed && { displayName: settled.displayName }),
    ...(edited.has('description') && { seed: settled.seed }),
    ...(edited.has('personality') && { hints: { ...base.hints, personality: settled.hints.personality } }),
    ...(edited.has('greetings') && { greetings: settled.greetings }),
    ...(edited.has('examples') && { examples: settled.examples }),
    prompt: { ...base.prompt, ...Object.fromEntries(sections.map((field) => [field, settled.prompt[field]])) },
    style: { ...settled.style, ...base.style },
    inRooms: withEditsForRooms(file.inRooms, settled.inRooms, forRooms),
    facts: facts.slice(0, LIMITS.fileFacts),
    lore: file.lore?.filter((fact) => !gone.has(fact)),
  };
  // A field that the edit emptied is undefined here, and JSON leaves it out.
  return JSON.parse(JSON.stringify(merged));
}

/** Gives the persona of a card with Kith's extension, or undefined if it has none that can be read. */
export function fromExtension(
  extension: unknown,
  card: Draft,
  overrides: ImportSettings,
  warnings: string[],
): Fields | undefined {
  if (!isFields(extension)) return undefined;
  const parsed = parseFields(PersonaFile, extension);
  if (parsed.errors) {
    const why = parsed.errors
      .slice(0, 3)
      .map(({ path, message }) => `${JSON.stringify(path.slice(0, 100))}: ${message}`);
    warnings.push(`The card's Kith extension was left out, since it cannot be read (${why.join('; ')}).`);
    return undefined;
  }
  warnOfHidden(parsed.value, overrides, warnings);
  return withEdits(parsed.value, card, warnings);
}
