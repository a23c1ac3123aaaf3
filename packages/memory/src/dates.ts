import { type Attachment, type Instant, LIMITS } from '@kith/contracts';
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

/**
 * A text with more terms than this keeps each only once, and at most this many, which bounds what one text costs a
 * scan or the index.
 */
const MOST_TERMS = LIMITS.text;

/** Gives the terms of a text, repeats included, and then those of its date, so that "in May" finds what was said then. */
export function indexTerms(text: string, at: Instant, { locale, timezone }: Language): number[] {
  const [year, month, day] = localTime(at, timezone).date.split('-');
  const words = wordsOf(text, locale);
  const kept = words.length > MOST_TERMS ? [...new Set(words)].slice(0, MOST_TERMS) : words;
  return [...kept, ...dateWords(year, Number(month), Number(day))].map(termOf);
}

/**
 * Gives the terms of a message. Its attachments' descriptions share as many characters as one text may have, the short
 * ones first.
 */
export function messageTerms(
  { text, attachments = [] }: { text: string; attachments?: Attachment[] },
  at: Instant,
  language: Language,
): number[] {
  const descriptions = attachments.flatMap(({ description }) => description ?? []).sort((a, b) => a.length - b.length);
  let room: number = LIMITS.text;
  const shares = descriptions.map((description, index) => {
    const share = description.slice(0, room / (descriptions.length - index));
    room -= share.length;
    return share;
  });
  return indexTerms([text, ...shares].join('\n'), at, language);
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

/** Gives the dates that a query names, as index words. */
export function datesIn(query: string): string[] {
  const named = [...query.toLowerCase().matchAll(NAMED)].flatMap(([, before, preposition, month = '', after, year]) =>
    // With no day, year or preposition beside them, "may" and "march" are more often verbs.
    /^(may|march)$/.test(month) && !(before ?? preposition ?? after ?? year)
      ? []
      : dateWords(year, MONTHS.indexOf(month) + 1, Number(before ?? after)),
  );
  const numbered = [...query.matchAll(NUMBERED)].flatMap((parts) =>
    dateWords(parts[1] ?? parts[4], Number(parts[2] ?? parts[5]), Number(parts[3] ?? parts[6])),
  );
  return [...named, ...numbered];
}
