import { z } from 'zod';
import { filledText } from './fields.ts';
import { LIMITS } from './limits.ts';
import { nativeOf, suitsRe2 } from './patterns.ts';

export const MOST_KEYS = 100;
const LARGEST_PATTERN = 500;

/** A key that is written as `/source/flags`. */
export interface KeyPattern {
  source: string;
  flags: string;
  /** About how long the source would be with its counted repeats written out. Matching takes time in proportion. */
  size: number;
}

/** Reads a key as a regular expression, or gives undefined if it is plain words. */
export function patternIn(key: string): KeyPattern | undefined {
  const [, source, flags = ''] = /^\/((?:\\.|[^\\/])+)\/([gimsuy]*)$/s.exec(key.trim()) ?? [];
  if (source === undefined) return undefined;
  let [length, times] = [source.length, 1];
  for (const [, group, least, most] of source.matchAll(/(\)?)\{(\d+)(?:,(\d*))?\}/g)) {
    const count = Math.max(1, Number(most || least));
    if (group) times *= count;
    else length += count;
  }
  return { source, flags, size: length * times };
}

/** Says why a key cannot be matched, or gives undefined if it can. */
export function faultOfKey(key: string): string | undefined {
  const pattern = patternIn(key);
  if (!pattern) return undefined;
  if (pattern.size > LARGEST_PATTERN) return 'Is a regular expression that is too long or repeats too much';
  try {
    if (suitsRe2(nativeOf(pattern.source))) return undefined;
    return 'Is a regular expression that cannot be matched in linear time, as one with a look-around or a back-reference';
  } catch {
    return 'Is not a valid regular expression';
  }
}

const Key = filledText(LIMITS.id).superRefine((key, context) => {
  const fault = key.length <= 2 * LIMITS.id && faultOfKey(key);
  if (fault) context.addIssue(fault);
});

const Keys = z.array(Key).max(MOST_KEYS, `Too many: the limit is ${MOST_KEYS} keys`);

/** Says when a fact, or an entry of a World Info file, may enter a prompt. */
export const Lore = z.strictObject({
  keys: Keys.describe('It enters a prompt only when one of these is in the latest messages: words, or `/pattern/i`.'),
  secondaryKeys: Keys.optional().describe('A further condition on the latest messages.'),
  secondaryLogic: z
    .enum(['any', 'all', 'not_any', 'not_all'])
    .optional()
    .describe('How many of the secondary keys must be there. It is `any` if left out.'),
  caseSensitive: z.boolean().optional(),
  disabled: z.boolean().optional().describe('It enters no prompt.'),
});
export type Lore = z.output<typeof Lore>;

/** The fields of lore, as they stand among a fact's own. */
export const LoreFields = Lore.partial();
export type LoreFields = z.output<typeof LoreFields>;

/** Gathers the fields of lore that differ from their defaults. A fact with no keys that is not disabled has no lore. */
export function loreOf({
  keys = [],
  secondaryKeys = [],
  secondaryLogic,
  caseSensitive,
  disabled,
}: LoreFields): Lore | null {
  if (keys.length === 0 && !disabled) return null;
  return {
    keys,
    ...(secondaryKeys.length > 0 && { secondaryKeys }),
    ...(secondaryLogic && secondaryLogic !== 'any' && { secondaryLogic }),
    ...(caseSensitive && { caseSensitive }),
    ...(disabled && { disabled }),
  };
}

/** Secondary keys alone would hold nothing back, so a fact that has only those is refused. */
export const lacksKeys = ({ keys, secondaryKeys }: LoreFields): boolean => !keys?.length && !!secondaryKeys?.length;
export const LACKS_KEYS = 'Needs at least one of `keys` beside it';
