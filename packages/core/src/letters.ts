import { normalized } from './normalized.ts';

/** Letters that people type in place of each other, and that Unicode does not decompose: the variant, then its usual form. */
const VARIANTS = new Map(
  'ıi ßss øo łl đd ðd þth æae œoe ħh ςσ ёе ٱا ىي یي کك ةه ہه ەه ँं'
    .split(' ')
    .map((pair) => [pair.slice(0, 1), pair.slice(1)]),
);
const VARIANT = new RegExp([...VARIANTS.keys()].join('|'), 'gu');

/** Accents and vowel points, in the scripts that are also written without them, and the dot under a Devanagari letter. */
const OPTIONAL_MARKS = /(?<=[\p{Script=Latin}\p{Script=Greek}\p{Script=Arabic}\p{Script=Hebrew}])\p{M}+|\u093c/gu;

/** The soft hyphen, the two joiners and Arabic's stretching stroke change only how a word looks. */
const LOOKS = /\u00ad|\u200c|\u200d|\u0640/g;

const KATAKANA = /[ァ-ヶ]/g;
const KATAKANA_TO_HIRAGANA = -0x60;

/** The digits of the Arabic, Indian and Thai scripts. Those of the Indian scripts start at a code that ends in 6. */
const OTHER_DIGIT = /(?=\p{Nd})[\u0660-\u0ed9]/gu;

function asciiDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return String((code - (code >= 0x900 && code < 0xe00 ? 6 : 0)) & 15);
}

/** How a text is brought to the form that is indexed: `text` before it is cut into words, and `word` after. */
export interface Folding {
  text(text: string): string;
  word(word: string): string;
}

const lowered = (text: string): string => normalized(text, 'NFKC').toLowerCase();

/** The folding in use. A change to it changes stored terms and names, and so needs a migration that folds them again. */
export const FOLDING: Folding = {
  text: (text) =>
    lowered(text.replace(LOOKS, ''))
      .replace(KATAKANA, (letter) => String.fromCharCode(letter.charCodeAt(0) + KATAKANA_TO_HIRAGANA))
      .replace(OTHER_DIGIT, asciiDigit),
  word: (word) =>
    /^[ -~]*$/.test(word)
      ? word
      : word
          .normalize('NFD')
          .replace(OPTIONAL_MARKS, '')
          .normalize('NFC')
          .replace(VARIANT, (letter) => VARIANTS.get(letter) ?? letter),
};

/** The folding of schema 1. What was forgotten then is stored only as hashes of it, which cannot be made again. */
export const FIRST_FOLDING: Folding = {
  text: lowered,
  word: (word) =>
    word
      .normalize('NFD')
      .replace(/(?<=[\p{Script=Latin}\p{Script=Greek}])\p{M}+/gu, '')
      .normalize('NFC')
      .replaceAll('ß', 'ss'),
};

/** Folds a name, or a part of one, so that case and accents make no difference when the two are compared. */
export const foldName = (name: string): string => FOLDING.word(FOLDING.text(name));
