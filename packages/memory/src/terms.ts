/// <reference path="./snowball-stemmers.d.ts" />

import { FOLDING, type Folding } from '@kith/core';
import snowball from 'snowball-stemmers';

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do does doing
   during each for from had has have having he her here hers him his how i if in into is it its just me more most my no nor not
   of off on once only or other our out over own same she should so some such than that the their them then there these they
   this those through to too u under until up us very was we were what when where which while who whom why will with would you
   your yours s t ll re ve d m don didn doesn isn im`.split(/\s+/),
);

/** Scripts whose words are not parted by spaces, or carry particles. They are matched by characters and pairs. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー\p{Script=Hangul}\p{Script=Thai}]+/gu;

const STEMMERS: Record<string, string> = {
  ar: 'arabic',
  ca: 'catalan',
  cs: 'czech',
  da: 'danish',
  de: 'german',
  es: 'spanish',
  fi: 'finnish',
  fr: 'french',
  hu: 'hungarian',
  it: 'italian',
  nb: 'norwegian',
  nl: 'dutch',
  no: 'norwegian',
  pt: 'portuguese',
  ro: 'romanian',
  ru: 'russian',
  sv: 'swedish',
  tr: 'turkish',
};

const stemmers = new Map<string, { stem(word: string): string }>();
const stems = new Map<string, string>();

function stemmed(word: string, algorithm: string): string {
  const key = `${algorithm} ${word}`;
  let stem = stems.get(key);
  if (stem === undefined) {
    if (stems.size >= 20_000) stems.clear();
    if (!stemmers.has(algorithm)) stemmers.set(algorithm, snowball.newStemmer(algorithm));
    stem = stemmers.get(algorithm)?.stem(word) ?? word;
    stems.set(key, stem);
  }
  return stem;
}

/**
 * Cuts unspaced text into index words: each pair of characters; each Han character, which can be a word; and a Korean
 * word's first syllable, which can be its noun.
 */
function gramsOf(run: string): string[] {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, before) => characters[before] + character);
  const standsAsWord = (character: string, index: number): boolean =>
    characters.length === 1 ||
    /\p{Script=Han}/u.test(character) ||
    (index === 0 && /\p{Script=Hangul}/u.test(character));
  return [...pairs, ...characters.filter(standsAsWord)];
}

/**
 * A text's words, with case, width, accents and variant letters folded, stemmed. Each always has its English stem, so the index stays
 * usable in a mixed chat and after a change of locale; the locale's own stem is added where it differs. One
 * ligature can unfold into 18 letters, so the folded text is cut at about twice the length.
 */
export function wordsOf(text: string, locale: string, folding: Folding = FOLDING): string[] {
  const folded = folding.text(text).slice(0, 2 * text.length + 100);
  const own = STEMMERS[locale.toLowerCase().split('-')[0] ?? ''];
  const words = (folded.replace(UNSPACED, ' ').match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).filter(
    (word) => !STOP_WORDS.has(word) && word.length <= 40,
  );
  const stemsOf = (word: string): string[] => {
    const usual = stemmed(folding.word(word), /\p{Script=Cyrillic}/u.test(word) ? 'russian' : 'english');
    const local = own ? folding.word(stemmed(word, own)) : usual;
    return local === usual ? [usual] : [usual, local];
  };
  return [...words.flatMap(stemsOf), ...(folded.match(UNSPACED) ?? []).flatMap(gramsOf)];
}

/**
 * Hashes a word with FNV-1a. The index stores these numbers, which are small and quick to compare, so changing the hash
 * needs a migration.
 */
export function termOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash | 0;
}
