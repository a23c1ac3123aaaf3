import { normalized } from '../normalized.ts';

/**
 * Matches ligatures and squared words, of which one character decomposes into as many as 18. No phrase is written with
 * them.
 */
const EXPANDING = /[\u3200-\u33ff\ufb50-\ufdff]/g;
const UNSEEN = /[\u0300-\u036f]|\p{Variation_Selector}|[\p{Cf}'’‘ʼ`]/gu;

/**
 * Folds a text for matching phrases. The result is in lower case, without accents, apostrophes or invisible characters,
 * and with one space or line break between words. It takes linear time.
 */
export function folded(text: string): string {
  const bare = normalized(text.replace(EXPANDING, ' ').replaceAll('´', ''), 'NFKD').replace(UNSEEN, '');
  return normalized(bare, 'NFC')
    .toLowerCase()
    .replace(/\s{2,}|[^\S \n]/g, (gap) => (gap.includes('\n') ? '\n' : ' '));
}
