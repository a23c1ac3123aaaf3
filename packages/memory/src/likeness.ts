import { FOLDING, type Folding } from '@kith/core';
import { wordsOf } from './terms.ts';

/** The two sides' names, and the language of the conversation. */
export interface Speakers {
  user: string | null;
  persona: string;
  locale: string;
}

/** Gives the words that any fact of a conversation may have, such as its speakers' names. They do not tell facts apart. */
export function frameOf({ user, persona, locale }: Speakers, folding?: Folding): Set<string> {
  return new Set([...wordsOf('user said says told', 'en'), ...wordsOf(`${user ?? ''} ${persona}`, locale, folding)]);
}

/** Gives what a text is about, as a bag of words. This finds candidates, and never decides that two texts mean the same. */
export function gistOf(text: string, speakers: Speakers, folding?: Folding): Set<string> {
  const frame = frameOf(speakers, folding);
  return new Set(wordsOf(text, speakers.locale, folding).filter((word) => !frame.has(word)));
}

/** Gives the share of the words of `gist` that `other` has too. */
export function coverage<Word>(gist: Set<Word>, other: Set<Word>): number {
  return gist.size === 0 ? 0 : [...gist].filter((word) => other.has(word)).length / gist.size;
}

/** A word, or a sign such as the plus of "A+" or a currency. */
const TOKEN = /[\p{L}\p{N}\p{M}]+|[^\s.,;:!'’"“”„«»()。、「」]/gu;

const tokensOf = (text: string): string[] => FOLDING.text(text).match(TOKEN) ?? [];

/** A fact that quotes the user starts like this. */
const QUOTE = /^the user said: /i;
/** An article has a word after it, and a capital only at the start, unlike the letter in "vitamin A". */
const ARTICLE = /(?:^(?:An?|The)|\b(?:an?|the)) +(?=[\p{L}\p{N}])/gu;
/** Before an article, "'s" stands for "is". */
const SHORT_IS = /['’]s(?= (?:an?|the) )/gu;
const POSSESSIVE = /(?<=\p{L})['’]s\b/gu;
const THE_USER = ['user', 'i', 'me', 'my'];

/** These verbs are compared apart from the other words, since a note such as "my biopsy in London" leaves them out. */
const LINKING_VERBS = new Map([
  ['am', 'is'],
  ['is', 'is'],
  ['are', 'is'],
  ['was', 'was'],
  ['were', 'was'],
  ['has', 'has'],
  ['have', 'has'],
  ['had', 'had'],
]);

function statementOf(text: string, { user }: Speakers): { words: string; verbs: string } {
  const tokens = tokensOf(
    text.trim().replace(QUOTE, '').replace(SHORT_IS, ' is').replace(ARTICLE, '').replace(POSSESSIVE, ''),
  );
  const names = new Set([...THE_USER, ...tokensOf(user ?? '')]);
  const words = tokens
    .filter((token) => !LINKING_VERBS.has(token))
    .map((token) => (names.has(token) ? 'user' : token.replace(/(?<=[a-z]{3})s$/, '')))
    .filter((word, index, all) => word !== 'user' || all[index - 1] !== word);
  return { words: words.join(' '), verbs: tokens.flatMap((token) => LINKING_VERBS.get(token) ?? []).join(' ') };
}

/**
 * Whether two facts are copies: the same words in the same order, but for case, punctuation, articles, a final "s" and
 * what they call the user. Small words, tenses and numbers count. A paraphrase is left to the model.
 */
export function saysTheSame(first: string, second: string, speakers: Speakers): boolean {
  const [a, b] = [statementOf(first, speakers), statementOf(second, speakers)];
  return a.words === b.words && (a.verbs === b.verbs || !a.verbs || !b.verbs);
}

/** Whether two texts differ in nothing but case, spaces and punctuation. */
export const isWordForWord = (first: string, second: string): boolean =>
  tokensOf(first).join(' ') === tokensOf(second).join(' ');
