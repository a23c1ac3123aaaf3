// A model is told to write dates in a fact, and often writes "tomorrow" all the same.
import { addDays, type LocalDate } from '@kith/core';

const ENGLISH_DAYS = new Map([
  ['the day before yesterday', -2],
  ['the day after tomorrow', 2],
  ['yesterday', -1],
  ['today', 0],
  ['tonight', 0],
  ['tomorrow', 1],
]);

/** A chat may be in any of these, whatever the persona's locale. */
const LANGUAGES = 'zh zh-Hant ja ko ru uk ar he hi th el es pt fr de it nl pl tr sv vi id'.split(' ');

/** Gives a language's words for the days from two before today to two after. A phrase that only counts days is left out. */
function daysIn(locale: string): [string, number][] {
  const format = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  return [-2, -1, 0, 1, 2]
    .map((offset): [string, number] => [format.format(offset, 'day').toLowerCase(), offset])
    .filter(([words]) => !/\p{N}/u.test(words));
}

const isLatin = (words: string): boolean => /\p{Script=Latin}/u.test(words);

/** Chinese, Japanese and Thai have no spaces, and a Korean word runs on into its particle. */
const isUnspaced = (words: string): boolean =>
  /[\p{Script=Han}\p{Script=Hangul}\p{Script=Thai}\p{Script=Hiragana}]/u.test(words);

/**
 * Matches uses of a day's word that mean no day: a quoted title, Spanish "la mañana" for the morning, and a name
 * after "song is", "名字是" and their like.
 */
const NO_DAY =
  /["“„«《「『][^"“”«»《》「」『』]{0,200}["”“»》」』]|\b(?:la|esta|cada|una) mañana|\b(?:named|titled|(?:song|film|movie|book|album|show|paper) (?:is|called|is called)) (?:yesterday|today\b(?=[.!]?$))|(?:名字是|名叫|叫做|名前は)\S{2}|明日香/;

interface Finder {
  days: Map<string, number>;
  pattern: RegExp;
}

const finders = new Map<string, Finder>();

/**
 * Builds the pattern that finds words for days. Of other languages in Latin letters, only the days ahead count, since
 * French "hier" is German for "here".
 */
function finderOf(locale: string): Finder {
  const others = LANGUAGES.flatMap(daysIn).filter(([words, offset]) => offset > 0 || !isLatin(words));
  const days = new Map([...others, ...daysIn(locale), ...ENGLISH_DAYS]);
  const choices = [...days.keys()]
    .sort((a, b) => b.length - a.length)
    .map((words) => [words, words.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')] as const)
    .map(([words, escaped]) => (isUnspaced(words) ? escaped : `(?<![\\p{L}\\p{M}])${escaped}(?![\\p{L}\\p{M}])`));
  return { days, pattern: new RegExp(`(${NO_DAY.source})|${choices.join('|')}`, 'giu') };
}

/** Tells whether a day's word is a title. It is if it has a capital, unless that is only because it starts the sentence. */
function isTitle(words: string, before: string, after: string): boolean {
  if (words === words.toLowerCase()) return false;
  return (
    !/(?:^|[.!?:] )$/.test(before) ||
    /^ (?:\p{Lu}\S* \p{Lu}|by\b|is (?:the user['’]s|their|his|her) favou?rite)/u.test(after)
  );
}

/**
 * Gives a fact the dates that its words for days stood for when it was said, and the first of them that lies ahead.
 * A plain English word is replaced. Any other stays, and its date is added at the end.
 */
export function withDates(text: string, saidOn: LocalDate, locale: string): { text: string; ahead: LocalDate | null } {
  const finder = finders.get(locale) ?? finderOf(locale);
  finders.set(locale, finder);
  const dates = new Set<LocalDate>();
  const replaced = text.replace(finder.pattern, (words: string, noDay: string | undefined, at: number) => {
    const [before, after] = [text.slice(0, at), text.slice(at + words.length)];
    const offset = finder.days.get(words.toLowerCase());
    if (noDay || offset === undefined || isTitle(words, before, after)) return words;
    const date = addDays(saidOn, offset);
    dates.add(date);
    const isPlain =
      ENGLISH_DAYS.has(words) && !/^['’]/.test(after) && !/\b(?:by|for|from|of|since|until) $/.test(before);
    return isPlain ? `on ${date}` : words;
  });
  const missing = [...dates].filter((date) => !replaced.includes(date));
  return {
    text: missing.length > 0 ? `${replaced} (${missing.join(', ')})` : replaced,
    ahead: [...dates].find((date) => date > saidOn) ?? null,
  };
}
