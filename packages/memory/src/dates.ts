import type { Instant } from '@kith/contracts';
import { localTime } from '@kith/core';
import { termOf, wordsOf } from './terms.ts';

/** How a persona's texts are indexed. */
export interface Language {
  locale: string;
  timezone: string;
}

const dateWords = (year: string | undefined, month: number, day: number | undefined): string[] => [
  ...(year ? [`#${year}-${month}`] : []),
  `#m${month}`,
  ...(day ? [`#${month}/${day}`] : []),
];

/** How many of a document's terms stand for its date. They do not count as its length. */
export const DATE_TERMS = 3;

/** The terms of a text, repeats included, and then those of its date, so that "in May" finds what was said then. */
export function indexTerms(text: string, at: Instant, { locale, timezone }: Language): number[] {
  const [year, month, day] = localTime(at, timezone).date.split('-');
  return [...wordsOf(text, locale), ...dateWords(year, Number(month), Number(day))].map(termOf);
}

const MONTHS = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
];
const NAMED = new RegExp(
  String.raw`(?:\b(\d{1,2})(?:st|nd|rd|th)? (?:of )?|\b(in|last|of) )?\b(${MONTHS.join('|')})\b(?: (\d{1,2})(?:st|nd|rd|th)?\b)?(?:,? ?(\d{4}))?`,
  'g',
);
const NUMBERED = /(\d{4})-(\d\d)(?:-(\d\d))?|(?:(\d{4}) ?[年년] ?)?(\d{1,2}) ?[月월](?: ?(\d{1,2}) ?[日일号])?/g;

/** The dates that a query names, as index words. */
export function datesIn(query: string): string[] {
  const named = [...query.toLowerCase().matchAll(NAMED)].flatMap(([, before, preposition, month = '', after, year]) =>
    // Alone, these two are more often verbs.
    /^(may|march)$/.test(month) && !(before ?? preposition ?? after ?? year)
      ? []
      : dateWords(year, MONTHS.indexOf(month) + 1, Number(before ?? after)),
  );
  const numbered = [...query.matchAll(NUMBERED)].flatMap((parts) =>
    dateWords(parts[1] ?? parts[4], Number(parts[2] ?? parts[5]), Number(parts[3] ?? parts[6])),
  );
  return [...named, ...numbered];
}
