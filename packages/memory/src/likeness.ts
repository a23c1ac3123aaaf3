import { wordsOf } from './terms.ts';

const NEGATION = /\b(?:not|no|never|nor)\b|n['’]t\b|않|없|不|没|ない/i;

/** The words that every fact on a user has say nothing of which fact it is. */
const FRAME = new Set(wordsOf('user said says told', 'en'));

export function gistOf(text: string, names: string[], locale: string): Set<string> {
  const named = wordsOf(names.join(' '), locale);
  return new Set(wordsOf(text, locale).filter((word) => !FRAME.has(word) && !named.includes(word)));
}

/** The share of `gist` that `other` has. */
export function coverage(gist: Set<string>, other: Set<string>): number {
  return gist.size === 0 ? 0 : [...gist].filter((word) => other.has(word)).length / gist.size;
}

/** Two wordings of one fact: the same words, in any order and form. A paraphrase is left to the model. */
export function saysTheSame(first: string, second: string, names: string[], locale: string): boolean {
  const [a, b] = [gistOf(first, names, locale), gistOf(second, names, locale)];
  if (a.size === 0) return first.trim().toLowerCase() === second.trim().toLowerCase();
  return NEGATION.test(first) === NEGATION.test(second) && coverage(a, b) === 1 && coverage(b, a) === 1;
}
