// Cuts a line, or a name, into the words that are compared.
import { LIMITS } from '@kith/contracts';
import { foldName } from '../letters.ts';
import { WORD } from '../lore/words.ts';
import { normalized } from '../normalized.ts';

export interface Word {
  folded: string;
  start: number;
  end: number;
}

/** Code, a web address, and a line that quotes someone. */
const NOT_SAID = /```[\s\S]*?(?:```|$)|`[^`\n]*`|https?:\/\/\S+|(?<=^|\n)> .*/gi;

/** Within a run of ASCII, this shows an email address, a host, a file or a path. */
const ADDRESS = /\w@\w|\w\.[a-z]{2,4}(?![\w'])|^[~.]{0,2}\/\S*\//;

/** Gives what a line says in its writer's own voice. One ligature can unfold into 18 letters, so the text is cut again. */
export function spokenPartOf(text: string): string {
  return normalized(text, 'NFKC')
    .slice(0, 2 * LIMITS.text)
    .replaceAll('’', "'")
    .replace(NOT_SAID, '\n')
    .replace(/[!-~]{5,}/g, (run) => (!run.startsWith('@') && ADDRESS.test(run) ? '\n' : run));
}

export const asksQuestion = (spoken: string): boolean => /[?؟]/.test(spoken);

/** Kana keep their script, since it is all that tells the name ミナ from みな, "everyone". */
const fold = (word: string): string =>
  /^[!-~\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}\p{sc=Hangul}]+$/u.test(word) ? word.toLowerCase() : foldName(word);

/** Lists the words of a normalized text, without its emoji and other symbols. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: written, index: start } of text.matchAll(WORD))
    if (!/^[\p{S}#{}]/u.test(written)) words.push({ folded: fold(written), start, end: start + written.length });
  return words;
}
