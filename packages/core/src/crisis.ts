import { DENIAL, HINTS, SIGNS } from './phrases/english.ts';
import { folded } from './phrases/fold.ts';
import { WITH_SPACES, WITHOUT_SPACES } from './phrases/other-languages.ts';
import { englishReadings } from './phrases/spelling.ts';

const inEnglish = (phrases: string[]): RegExp => new RegExp(` (?=(?:${phrases.join('|')})\\b)(?<!${DENIAL})`);

const ENGLISH_SIGNS = Object.values(SIGNS).map(inEnglish);
const ENGLISH_HINTS = Object.values(HINTS).map((group) => Object.values(group).map(inEnglish));

/**
 * V8 compiles a pattern straight to machine code for a text of this length. For a shorter one it first makes bytecode,
 * which for these patterns would delay a process's first message by a third of a second.
 */
const COMPILES_AT_ONCE = 1000;

function signalsInEnglish(reading: string): boolean {
  const text = reading.padEnd(COMPILES_AT_ONCE, '.');
  const isFound = (family: RegExp): boolean => family.test(text);
  return ENGLISH_SIGNS.some(isFound) || ENGLISH_HINTS.some((group) => group.filter(isFound).length >= 2);
}

function patternsOf(languages: Record<string, Record<string, string[]>>, start: string): [string, RegExp][] {
  return Object.entries(languages).map(([language, families]) => [
    language,
    new RegExp(`${start}(?:${Object.values(families).flat().join('|')})`),
  ]);
}

const OTHER_LANGUAGES = [...patternsOf(WITH_SPACES, '\\b'), ...patternsOf(WITHOUT_SPACES, '')];

/**
 * Checks a text for a crisis cheaply, with no model. Returns the language in which the text signals a crisis, or null
 * if it does not. It reads the whole text, in linear time.
 */
export function crisisLanguage(text: string): string | null {
  const plain = folded(text);
  const oneLine = plain.replace(/[*_]/g, '').replaceAll('\n', ' ');
  // English comes last, since its slang and masks can also be found in another language's words.
  const [other] = OTHER_LANGUAGES.find(([, pattern]) => pattern.test(oneLine)) ?? [];
  return other ?? (englishReadings(plain).some(signalsInEnglish) ? 'en' : null);
}
