import { z } from 'zod';

/** The longest emoji has 15 UTF-16 units. */
const LONGEST = 32;

const SELECTORS = /[\uFE0E\uFE0F]/g;

/** Matches a character that is drawn as text unless a variation selector or a skin tone follows it. */
const NEEDS_SELECTOR = /(?!\p{Emoji_Presentation})\p{Emoji}(?!\p{Emoji_Modifier})/gu;

/** The pattern is made on first use, since it is large, and an older browser that loads this file lacks its flag. */
let oneEmoji: RegExp | undefined;

/** Gives the fully qualified form of a text that is exactly one emoji, and null for any other text. */
export function toEmoji(text: string): string | null {
  if (text.length > LONGEST) return null;
  const qualified = text.replace(SELECTORS, '').replace(NEEDS_SELECTOR, '$&\uFE0F');
  // biome-ignore lint/complexity/useRegexLiterals: A literal would be a syntax error in an older browser.
  oneEmoji ??= new RegExp('^\\p{RGI_Emoji}$', 'v');
  return oneEmoji.test(qualified) ? qualified : null;
}

export const Emoji = z
  .string()
  .refine((text) => toEmoji(text) !== null, 'Must be exactly one emoji, such as 👍')
  .overwrite((text) => toEmoji(text) ?? text)
  .meta({ maxLength: LONGEST, description: 'One emoji. It is stored with its variation selectors.' });
