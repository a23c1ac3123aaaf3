// Finds whom a line names, and whether it speaks to them or only of them.
import { PARTICLES } from '../lore/words.ts';
import { AFTER_NAME, BEFORE_MONTH, MONTHS, OPENING_WORDS } from './english.ts';
import type { Name, Writer } from './types.ts';
import { type Word, wordsOf } from './words.ts';

export interface Bearer extends Writer {
  names: Name[];
}

/** A place where a line has a name. */
export interface Naming {
  /** Those who go by this name. */
  bearers: Writer[];
  /** The line speaks to them, as "Mina, look" does and "I saw Mina" does not. */
  isCall: boolean;
  endsLine: boolean;
}

/** A name's place among the words, with `to` past its last one. */
interface Span {
  from: number;
  to: number;
}

interface Match extends Span {
  bearer: Bearer;
  kind: Name['kind'];
}

/** A word that a line repeats is tried as a name at this many of its first places, and as many of its last. */
const PLACES = 8;
/** This many characters on each side of a name decide how it is used. */
const AROUND = 12;

const isKorean = (word: string): boolean => /^\p{sc=Hangul}/u.test(word);
const KOREAN_ENDING = new RegExp(`^이?(?:씨|님|언니|오빠|누나|형)?(?:아|${PARTICLES.join('|')})?[는도요]?$`);

/** A Korean name takes its particles with no space, so it is looked up by its first syllable. */
const keyOf = (word: string): string => (isKorean(word) ? word.charAt(0) : word);

const isSameWord = (said: string, name: string): boolean =>
  said === name || (isKorean(name) && said.startsWith(name) && KOREAN_ENDING.test(said.slice(name.length)));

function placesOf(words: Word[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const [at, { folded }] of words.entries()) {
    const key = keyOf(folded);
    const known = places.get(key) ?? [];
    if (known.push(at) > 2 * PLACES) known.splice(PLACES, 1);
    places.set(key, known);
  }
  return places;
}

interface Setting {
  before: string;
  written: string;
  after: string;
  wordBefore: string;
}

function settingOf(text: string, words: Word[], { from, to }: Span): Setting {
  const [start, end] = [words[from]?.start ?? 0, words[to - 1]?.end ?? 0];
  return {
    // The edges of the text count as line breaks.
    before: (start > AROUND ? '' : '\n') + text.slice(Math.max(0, start - AROUND), start),
    written: text.slice(start, end),
    after: text.slice(end, end + AROUND) + (end + AROUND < text.length ? '' : '\n'),
    wordBefore: words[from - 1]?.folded ?? '',
  };
}

const KATAKANA = /[\p{sc=Katakana}ー]/u;

/** Tells whether the letters belong to a longer word, as in `mina_test` or ターミナル. */
const isInsideWord = ({ before, written, after }: Setting): boolean =>
  /[\p{L}\p{N}]_$/u.test(before) ||
  /^_[\p{L}\p{N}]/u.test(after) ||
  (KATAKANA.test(written) && KATAKANA.test(before.slice(-1) + after.charAt(0)));

/** Tells whether a name has an @ before it, or stands apart from the rest of its sentence. */
const isSetOff = ({ before, after, wordBefore }: Setting): boolean =>
  /@!?$/.test(before) ||
  ((/[\n,.!?;、。،][\s*_"]*$/.test(before) || OPENING_WORDS.has(wordBefore)) &&
    /^[*_]* ?(?:[\n,.:!?、。،؟]|\p{S})/u.test(after));

/** Tells whether a word that may be an everyday one is written as a name. */
function isWrittenAsName(setting: Setting): boolean {
  const { before, written, after } = setting;
  if (isSetOff(setting)) return true;
  if (!/^\p{Lu}\p{Ll}/u.test(written)) return false;
  if (MONTHS.has(written.toLowerCase()) && (BEFORE_MONTH.test(before) || /^ \d/.test(after))) return false;
  return /[\p{L}\p{N}] $/u.test(before) || AFTER_NAME.test(after);
}

function matchesOf(text: string, words: Word[], bearers: Bearer[]): Match[] {
  const places = placesOf(words);
  const matches: Match[] = [];
  for (const bearer of bearers)
    for (const { words: sought, kind, isAmbiguous } of bearer.names)
      for (const from of places.get(keyOf(sought[0] ?? '')) ?? []) {
        if (!sought.every((word, at) => isSameWord(words[from + at]?.folded ?? '', word))) continue;
        const match = { from, to: from + sought.length, bearer, kind };
        const setting = settingOf(text, words, match);
        if (!isInsideWord(setting) && (!isAmbiguous || isWrittenAsName(setting))) matches.push(match);
      }
  return matches;
}

/** Groups the matches by place, in the line's order. Of two that overlap, the earlier and then the longer one counts. */
function byPlace(matches: Match[]): (Span & { matches: Match[] })[] {
  const places: (Span & { matches: Match[] })[] = [];
  for (const match of matches.sort((a, b) => a.from - b.from || b.to - a.to)) {
    const last = places.at(-1);
    if (!last || match.from >= last.to) places.push({ from: match.from, to: match.to, matches: [match] });
    else if (match.from === last.from && match.to === last.to) last.matches.push(match);
  }
  return places;
}

/** A whole name or a nickname goes before an id, and that before a first word, which counts only if nobody shares it. */
function bearersOf(matches: Match[]): Writer[] {
  const [whole = [], ids = [], first = []] = (['whole', 'id', 'first'] as const).map((kind) => [
    ...new Set(matches.filter((match) => match.kind === kind).map(({ bearer }) => bearer)),
  ]);
  return [whole, ids, first.length === 1 ? first : []].find((bearers) => bearers.length > 0) ?? [];
}

/** Lists the places where `spoken` has a name of one of the bearers. */
export function namingsIn(spoken: string, bearers: Bearer[]): Naming[] {
  const words = wordsOf(spoken);
  let opening = 0;
  return byPlace(matchesOf(spoken, words, bearers)).map((place) => {
    while (OPENING_WORDS.has(words[opening]?.folded ?? '')) opening++;
    const opensLine = place.from <= opening;
    if (opensLine) opening = Math.max(opening, place.to);
    const setting = settingOf(spoken, words, place);
    return {
      bearers: bearersOf(place.matches),
      isCall: isSetOff(setting) || (opensLine && !setting.after.startsWith("'s")),
      endsLine: place.to === words.length,
    };
  });
}
