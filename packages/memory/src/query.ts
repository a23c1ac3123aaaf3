import type { Instant } from '@kith/contracts';
import { datesIn, type Language } from './dates.ts';
import type { Space } from './facts.ts';
import { termOf, wordsOf } from './terms.ts';

/** Limits on a run of a conversation's newest messages. The run ends at the first message that breaks any of them. */
export interface HistoryLimits {
  count: number;
  tokens: number;
  /** A message is this recent, or comes after `orAfterSeq`. */
  since: Instant;
  orAfterSeq: number;
}

/** What is searched for. */
export interface Query {
  query: string;
  /** What was said just before. Its words count for less, and help with a query such as "what was her name again?". */
  context?: string | undefined;
  language: Language;
  /** Of a longer query, only this many of the last terms count. */
  maxTerms?: number;
}

/** Some users' lines in some rooms, and those rooms' facts about them. */
export interface People {
  userIds: string[];
  roomKeys: string[];
  withLines: boolean;
  withFacts: boolean;
}

export interface Search extends Query {
  now: Instant;
  /** The spaces whose facts are searched. */
  spaces: Space[];
  /** The conversation whose messages are searched, or null for none. */
  conversationId: string | null;
  names: { user: string | null; persona: string };
  /** Leaves out this many of the newest messages, however old or long, since a turn's prompt always shows them. */
  skipAlways?: number;
  /** Also leaves out the newest messages within these limits, which that prompt is sure to show. */
  skipWithin?: HistoryLimits;
  /** Also finds the facts that wait for a key. Only an operator's search may. */
  withLore?: boolean;
  /** Leaves out the facts that sleep made. */
  withoutSlept?: boolean;
  /** Also searches the newest texts of these people, by words. Those that lie in `spaces` rank above the others there. */
  people?: People;
}

/** Only the end of a long query is read: this many characters for each term that may count. */
const CHARACTERS_A_TERM = 32;

const CONTEXT_TERMS = 16;
const CONTEXT_SHARE = 0.3;

/**
 * Takes the two names out of a query that is to be embedded. With them, it is nearest to every "Hey Ana!". A query that
 * is only a name stays.
 */
export function withoutNames(query: string, { user, persona }: Search['names']): string {
  const names = new Set(`${user ?? ''} ${persona}`.match(/[\p{L}\p{M}]+/gu));
  const rest = query.replace(/([\p{L}\p{M}]+)(?:['’]s\b)?/gu, (whole, word: string) => (names.has(word) ? '' : whole));
  return /[\p{L}\p{N}]/u.test(rest) ? rest : query;
}

export interface Wanted {
  /** Each term, with the share of its weight that counts: all of it for a term of the query itself. */
  terms: Map<number, number>;
  /** The side that the query names, if it names one. */
  speaker: 'user' | 'persona' | null;
}

/** Reads a query. The two names are not searched for, since each side says the other's name and not its own. */
export function readQuery({ query, context = '', language, maxTerms = 64 }: Query, names?: Search['names']): Wanted {
  const wordsIn = (text: string): string[] => wordsOf(text, language.locale);
  const [user, persona] = [wordsIn(names?.user ?? ''), wordsIn(names?.persona ?? '')];
  const isNoName = (word: string): boolean => !user.includes(word) && !persona.includes(word);
  const lastTerms = (words: string[], most: number): number[] => [...new Set(words)].slice(-most).map(termOf);

  const end = query.slice(-maxTerms * CHARACTERS_A_TERM);
  const words = wordsIn(end);
  const rest = [...words.filter(isNoName), ...datesIn(end)];
  const before = wordsIn(context.slice(-CONTEXT_TERMS * CHARACTERS_A_TERM)).filter(isNoName);
  const terms = new Map(lastTerms(before, CONTEXT_TERMS).map((term) => [term, CONTEXT_SHARE]));
  for (const term of lastTerms(rest.length > 0 ? rest : words, maxTerms)) terms.set(term, 1);

  const [ofUser, ofPersona] = [user, persona].map((name) => name.some((word) => words.includes(word)));
  return { terms, speaker: ofUser === ofPersona || rest.length === 0 ? null : ofUser ? 'user' : 'persona' };
}
