// Reads one entry of a lorebook, in the fields of a card, of SillyTavern's World Info or of Agnai's memory book.
import { faultOfKey, LIMITS, type Lore, type LoreFields, loreOf, MOST_KEYS, patternIn } from '@kith/contracts';
import { readDecorators } from './decorators.ts';
import { type Fields, fieldsOf, says, textOf, textsOf } from './loose.ts';

export interface LoreEntry {
  /** The content without its decorators. It may be empty, and its macros are as they were written. */
  text: string;
  /** The author's label for the entry, or ''. It is not meant for a prompt. */
  title: string;
  /** Null if nothing holds the entry back: it is enabled, and either constant or without keys. */
  lore: Lore | null;
  /** The entry belongs in every prompt, unless `lore` says that it is disabled. */
  constant: boolean;
  /** Each begins a sentence that `loreWarnings` ends with a count, and is the same for all entries with that fault. */
  warnings: string[];
}

/** SillyTavern numbers the logics in this order. */
export const LOGICS = ['any', 'not_all', 'not_any', 'all'] as const;

const MOST_WARNINGS = 20;

const isSet = (value: unknown): boolean => Number(value) > 0;

/** The settings that would change whether an entry fires, and that Kith lacks. A card has them under `extensions`. */
const IGNORED: Record<string, (settings: Fields) => boolean> = {
  probability: ({ probability, useProbability }) => !says(useProbability, false) && Number(probability ?? 100) < 100,
  'sticky, cooldown or delay': ({ sticky, cooldown, delay }) => [sticky, cooldown, delay].some(isSet),
  'inclusion group': ({ group }) => textOf(group) !== '',
  'delay until recursion': (settings) => isSet(settings.delayUntilRecursion ?? settings.delay_until_recursion),
  'matching inside words': (settings) => says(settings.matchWholeWords ?? settings.match_whole_words, false),
  'matching by meaning': ({ vectorized }) => says(vectorized, true),
  'filter by character': ({ characterFilter }) =>
    [fieldsOf(characterFilter).names, fieldsOf(characterFilter).tags].some((list) => textsOf(list).length > 0),
};

/** Some editors write keys as one text with commas. */
const listedIn = (value: unknown): string[] =>
  typeof value === 'string' && !patternIn(value.slice(0, LIMITS.id)) ? textsOf(value.split(',')) : textsOf(value);

/** Under `use_regex` a key is a pattern without its slashes. One of plain words stays so, and matches whole words. */
function asPattern(key: string, caseSensitive: boolean): string {
  if (key.length > LIMITS.id || patternIn(key) || key.includes('{{') || !/[\\^$|?*+([{]/.test(key)) return key;
  return `/${key.replace(/\\.|\//gs, (part) => (part === '/' ? '\\/' : part))}/${caseSensitive ? '' : 'i'}`;
}

function usable(keys: string[], warnings: string[]): string[] {
  if (keys.length > MOST_KEYS) warnings.push(`Lorebook entries whose keys past the first ${MOST_KEYS} were left out`);
  return keys.slice(0, MOST_KEYS).filter((key) => {
    const fault = key.length > LIMITS.id ? `Has more than ${LIMITS.id} characters` : faultOfKey(key);
    if (fault)
      warnings.push(`Lorebook entries that lost a key which ${fault.charAt(0).toLowerCase()}${fault.slice(1)}`);
    else if (/\{\{user\}\}/i.test(key))
      warnings.push('Lorebook entries with {{user}} in a key, where it is not filled in');
    return !fault;
  });
}

/** An entry has one list of secondary keys, so the first of these that has any is used. */
function conditionOf(settings: Fields, decorators: Map<string, string>, warnings: string[]): LoreFields {
  const own = says(settings.selective, false) ? [] : listedIn(settings.secondary_keys ?? settings.keysecondary);
  const conditions: LoreFields[] = [
    { secondaryKeys: own, secondaryLogic: LOGICS[Number(settings.selectiveLogic)] },
    { secondaryKeys: listedIn(decorators.get('additional_keys')), secondaryLogic: 'any' },
    { secondaryKeys: listedIn(decorators.get('exclude_keys')), secondaryLogic: 'not_any' },
  ];
  const [first = {}, ...others] = conditions.filter(({ secondaryKeys }) => secondaryKeys?.length);
  if (others.length > 0)
    warnings.push('Lorebook entries with several lists of secondary keys, of which the first was kept');
  return first;
}

function keyingOf(settings: Fields, decorators: Map<string, string>, warnings: string[]): LoreFields {
  const caseSensitive = says(settings.caseSensitive ?? settings.case_sensitive, true);
  // SillyTavern sets `use_regex` on every entry that it exports, and takes only a key between slashes for a pattern.
  const hasPatterns = says(settings.use_regex, true) && !('display_index' in settings);
  const read = (keys: string[]): string[] =>
    usable(hasPatterns ? keys.map((key) => asPattern(key, caseSensitive)) : keys, warnings);
  const given = listedIn(settings.keys ?? settings.key ?? settings.keywords);
  if (given.length === 0) return {};

  const { secondaryKeys: further = [], secondaryLogic } = conditionOf(settings, decorators, warnings);
  const [keys, secondaryKeys] = [read(given), read(further)];
  // Without all of its keys or a part of its condition, the entry would enter prompts that its author kept it out of.
  const disabled = keys.length === 0 || secondaryKeys.length < further.length;
  if (disabled) warnings.push('Lorebook entries that were disabled, since they depend on a key that was left out');
  for (const [name, isUsed] of Object.entries(IGNORED))
    if (isUsed(settings)) warnings.push(`Lorebook entries whose ${name} is ignored`);
  return { keys, secondaryKeys: keys.length > 0 ? secondaryKeys : [], secondaryLogic, caseSensitive, disabled };
}

/** Reads any value as an entry. A field of the wrong type is as good as missing. */
export function readLoreEntry(value: unknown): LoreEntry {
  const entry = fieldsOf(value);
  const settings = { ...fieldsOf(entry.extensions), ...entry };
  const { text, known, ignored } = readDecorators(textOf(entry.content ?? entry.entry));
  const warnings = ignored.map((name) => `Lorebook entries whose decorator @@${name} is ignored`);
  const constant = says(entry.constant, true) || known.has('activate');
  const keying = constant ? {} : keyingOf(settings, known, warnings);
  const isOff =
    says(entry.enabled, false) || says(entry.disable, true) || (known.has('dont_activate') && !known.has('activate'));
  return {
    text,
    title: textOf(entry.comment) || textOf(entry.name),
    lore: loreOf({ ...keying, disabled: isOff || keying.disabled }),
    constant,
    warnings: [...new Set(warnings)],
  };
}

/** Sums up the warnings of a book's entries, each once and with the number of entries that have it. */
export function loreWarnings(entries: { warnings?: string[] }[]): string[] {
  const counts = new Map<string, number>();
  for (const warning of entries.flatMap(({ warnings = [] }) => warnings))
    counts.set(warning, (counts.get(warning) ?? 0) + 1);
  const all = [...counts].map(([warning, count]) => `${warning}: ${count}.`);
  const more = all.length - MOST_WARNINGS;
  return more > 0 ? [...all.slice(0, MOST_WARNINGS), `Further warnings on lorebook entries: ${more}.`] : all;
}
