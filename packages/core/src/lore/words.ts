// Finds a key's words in the latest messages. Stored entries are looked up by their anchors, so a change to how words
// are cut or anchored needs a migration that anchors those entries again.
import { foldName } from '../letters.ts';
import { normalized } from '../normalized.ts';

/** Keys are looked for in this many of the last characters of the latest messages. */
const SCANNED = 8000;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?![${UNSPACED}\p{sc=Hangul}])[\p{L}\p{N}]`;

/**
 * A word is a run of letters, a character of a script without spaces, or a symbol such as an emoji. Other punctuation
 * only parts words, so "cat's" has "cat". The "t" of "don't" stays with its word.
 */
export const WORD = new RegExp(
  String.raw`[${UNSPACED}]|\p{sc=Hangul}+|${LETTER}(?:${LETTER}|[\p{M}\u00ad\u200c\u200d])*(?:'t\b)?|[\p{S}#{}]`,
  'gu',
);
const KOREAN = /^\p{sc=Hangul}/u;

/** A Korean key of one syllable begins many other words, so only these may follow it. */
export const PARTICLES =
  '이 가 은 는 을 를 의 에 에서 에는 에도 에게 한테 와 과 랑 이랑 하고 도 만 로 으로 부터 까지 처럼 보다 야 이야 이다 입니다 이에요 예요 들 들이 들은 들을'.split(
    ' ',
  );

/** The latest messages, in the forms in which keys are looked for. */
export interface Scan {
  text: string;
  /** The words, each between spaces and with a line for each message: folded as a search folds them, and as written. */
  folded: string;
  exact: string;
  /** Every plain key that is in the messages has its anchor among these. */
  anchors: string[];
}

const wordsIn = (text: string): string[] => normalized(text, 'NFKC').replaceAll('’', "'").match(WORD) ?? [];
const fold = (word: string): string => (/^[!-~\p{sc=Han}]+$/u.test(word) ? word.toLowerCase() : foldName(word));

/** Gives the part of a word that stays the same whatever ending it takes. */
function rootOf(word: string): string {
  if (KOREAN.test(word)) return word.slice(0, 2);
  let end = word.length;
  while (end > 1 && 'eisy'.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

function anchorsOfLine(words: string[]): string[] {
  return words.flatMap((word, at) => {
    const roots = KOREAN.test(word) ? [rootOf(word), word.slice(0, 1)] : [rootOf(word)];
    const before = words[at - 1];
    return before === undefined ? roots : [...roots, ...roots.map((root) => `${rootOf(before)} ${root}`)];
  });
}

/** Prepares the latest messages, oldest first, for keys to be looked for in them. */
export function scanOf(messages: string[]): Scan {
  const joined = messages.map((message) => message.slice(-SCANNED - 1)).join('\0');
  // The rest of a word that the limit cuts could be taken for a key.
  const kept = joined.length > SCANNED ? joined.slice(-SCANNED - 1).replace(/^[\p{L}\p{N}\p{M}]{0,40}/u, '') : joined;
  // One ligature can unfold into 18 letters, so the text is bounded again once it is normalized.
  const lines = normalized(kept.toWellFormed(), 'NFKC')
    .slice(-2 * SCANNED)
    .split('\0');
  const exact = lines.map(wordsIn);
  const folded = exact.map((words) => words.map(fold));
  const spaced = (all: string[][]): string => all.map((words) => ` ${words.join(' ')} `).join('\n');
  const anchors = [...new Set(folded.flatMap(anchorsOfLine))];
  return { text: lines.join('\n'), folded: spaced(folded), exact: spaced(exact), anchors };
}

/** Gives a plain key's anchor: the root of its word, or those of its longest pair of words. Punctuation alone has none. */
export function anchorOfKey(key: string): string | undefined {
  const roots = wordsIn(key).map(fold).map(rootOf);
  const pairs = roots.slice(1).map((root, before) => `${roots[before]} ${root}`);
  return pairs.sort((a, b) => a.length - b.length).at(-1) ?? roots[0];
}

/** Lists the ways in which a key's last word may be written. One that ends in no space may go on in any way. */
function formsOf(word: string): string[] {
  if (KOREAN.test(word)) return word.length > 1 ? [word] : ['', ...PARTICLES].map((particle) => `${word}${particle} `);
  // Shorter words would find "his" for "hi".
  if (!/^[A-Za-z]{3,}$/.test(word)) return [`${word} `];
  const forms = [`${word} `, `${word}s `];
  if (/(?:[osxz]|[cs]h)$/.test(word)) forms.push(`${word}es `);
  if (/[^aeiou]y$/.test(word)) forms.push(`${word.slice(0, -1)}ies `);
  return forms;
}

/** Says how far into the messages a plain key last stands, from 0 to 1, or gives undefined if it is not in them. */
export function placeOfWords(key: string, scan: Scan, caseSensitive: boolean): number | undefined {
  const words = caseSensitive ? wordsIn(key) : wordsIn(key).map(fold);
  const last = words.pop();
  const text = last === undefined ? scan.text : caseSensitive ? scan.exact : scan.folded;
  const sought =
    last === undefined ? [normalized(key.trim(), 'NFKC')] : formsOf(last).map((form) => ['', ...words, form].join(' '));
  const at = Math.max(...sought.map((form) => text.lastIndexOf(form)));
  return at < 0 ? undefined : at / text.length;
}
