// A search ranks whatever shares a word with the query. This file decides which of those passages a chat is really about,
// and so deserve a place in a prompt.
import { sentencesOf } from '@kith/core';
import type { Matches } from '../inverted/read.ts';
import type { Query } from '../query.ts';
import { termOf, wordsOf } from '../terms.ts';

const termsIn = (text: string, locale: string): Set<number> => new Set(wordsOf(text, locale).map(termOf));

/** These words frame a question, and say nothing of its subject. */
const FRAMING = `tell explain describe know remember remind mean work happen example please pls help need want understand
  wonder question exactly actually really anything something much many get one say`;

/** Anyone says these words about anything, so it proves little that a long document has one. */
const SMALL_TALK = `hi hello hey bye goodbye ok okay yes yeah yep nope sure thanks thank thx sorry welcome lol haha hmm oh wow
  nice good great fine cool lovely awesome bad well right true sense sound see look seem feel think guess hope love like
  miss talk chat go going come got make made take try let now today tonight tomorrow yesterday morning afternoon evening
  night day week weekend time last next later soon new still back home busy tired happy sad fun weather thing stuff lot bit
  little long maybe`;

const ASKS =
  /[?？؟¿]|\b(tell|explain|describe|wonder(ing)?)\b|^\W*((and|but|so|ok|okay|hey)\W+)?(what|who|whose|where|when|why|how|which)\b/i;

/** With no subject of its own, a question that has one of these words is about what was said before. */
const REFERS_BACK = /\b(it|that|this|they|them|those|why|more|example)\b/i;

/** A question to the persona about itself, such as "where do you live?", is no question for a document. */
const PERSONAL = /\b(you|your|u|ur)\b(?! (please |pls )?(tell|explain|describe|know|remind|help)\b)/i;

/** A word with a capital inside a sentence is taken for a name. */
const NAME = /(?<=[\p{L}\p{N},] )\p{Lu}[\p{L}\p{M}]+/gu;

/** A passage must have this share of a question's weight, or of any other sentence's. */
const OF_QUESTION = 0.3;
const OF_REMARK = 0.6;

/** However long a sentence is, this many rare words in one passage are no accident. */
const RARE_WORDS = 2.5;

/** In a question, a word of small talk has this share of its weight. */
const SMALL_TALK_SHARE = 0.25;

/** Rarity counts as if there were this many more passages, since among three no word is rare. */
const UNSEEN_PASSAGES = 20;

/** Only the end of a text is read. */
const LAST_CHARACTERS = 2000;
const LAST_SENTENCES = 8;

const sentencesIn = (text: string): string[] => sentencesOf(text.slice(-LAST_CHARACTERS)).slice(-LAST_SENTENCES);

const everydayTerms = new Map<string, { framing: Set<number>; smallTalk: Set<number> }>();

/** A locale adds stems of its own to these English words too, so each language has its own sets. */
function everydayIn(locale: string): { framing: Set<number>; smallTalk: Set<number> } {
  const [language = ''] = locale.toLowerCase().split('-');
  const terms = everydayTerms.get(language) ?? {
    framing: termsIn(FRAMING, locale),
    smallTalk: termsIn(SMALL_TALK, locale),
  };
  everydayTerms.set(language, terms);
  return terms;
}

interface Sentence {
  asks: boolean;
  isPersonal: boolean;
  terms: { term: number; weight: number; isSmallTalk: boolean }[];
}

export interface Compared {
  heading: string | null;
  text: string;
  /** The searched terms that the passage has. */
  terms: number[];
}

const weightOf = (terms: Sentence['terms']): number => terms.reduce((sum, { weight }) => sum + weight, 0);

/**
 * Gives a test of whether a passage is about any sentence of the query. `searched` has the terms that were looked up, and
 * `matches` says how common each is in the passage's collection.
 */
export function matcherFor(
  { query, context = '', language: { locale } }: Query,
  searched: Map<number, number>,
  { size, frequencies }: Matches,
): (passage: Compared) => boolean {
  const { framing, smallTalk } = everydayIn(locale);
  // A word that no passage has weighs as much as one that a single passage has.
  const rarity = (frequency = 1): number => Math.log((size + UNSEEN_PASSAGES) / Math.max(1, frequency));

  function read(text: string): Sentence {
    const asks = ASKS.test(text);
    const terms = [...termsIn(text, locale)]
      .filter((term) => searched.has(term) && !framing.has(term))
      .map((term) => {
        const isSmallTalk = smallTalk.has(term);
        return {
          term,
          isSmallTalk,
          weight: rarity(frequencies.get(term)) * (asks && isSmallTalk ? SMALL_TALK_SHARE : 1),
        };
      });
    return { asks, isPersonal: PERSONAL.test(text), terms };
  }

  const sentences = sentencesIn(query).flatMap((text) => {
    const sentence = read(text);
    const followsUp = sentence.asks && sentence.terms.length === 0 && REFERS_BACK.test(text);
    return followsUp ? sentencesIn(context).map(read) : sentence;
  });

  const ofMessage = weightOf(sentences.flatMap(({ terms }) => terms));

  return ({ heading, text, terms: own }) => {
    const headed = termsIn(heading ?? '', locale);
    const named = termsIn(text.match(NAME)?.join(' ') ?? '', locale);
    return sentences.some(({ asks, isPersonal, terms }) => {
      const held = terms.filter(({ term }) => own.includes(term));
      const telling = held.filter(({ isSmallTalk }) => !isSmallTalk);
      const inquires = asks && !isPersonal;
      // "What is weather?" finds a section of that name, and nothing else.
      if (telling.length === 0) return inquires && terms.length > 0 && terms.every(({ term }) => headed.has(term));
      const weight = weightOf(held);
      if (weight >= RARE_WORDS * rarity()) return true;
      if (inquires || telling.some(({ term }) => headed.has(term) || named.has(term)))
        return weight >= OF_QUESTION * weightOf(terms);
      // One plain word is in some passage by chance, so it counts only if the message has little else.
      return telling.length > 1 ? weight >= OF_REMARK * weightOf(terms) : !asks && weight >= OF_REMARK * ofMessage;
    });
  };
}
