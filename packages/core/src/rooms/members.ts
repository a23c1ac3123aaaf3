// Prepares a speaker's names and keywords, once for all the lines in which they are looked for.
import { type InRooms, USUAL_TALKATIVENESS } from '@kith/contracts';
import { anchorOfKey } from '../lore/words.ts';
import { normalized } from '../normalized.ts';
import { EVERYDAY_WORDS, TITLES } from './english.ts';
import type { Member, Name } from './types.ts';
import { wordsOf } from './words.ts';

const foldedWordsOf = (name: string): string[] =>
  wordsOf(normalized(name, 'NFKC').replaceAll('’', "'")).map(({ folded }) => folded);

function nameOf(words: string[], kind: Name['kind']): Name[] {
  const text = words.join(' ');
  const isAmbiguous = kind === 'id' || EVERYDAY_WORDS.has(text) || /^(?:.|\d+)$/u.test(text);
  return words.length > 0 ? [{ words, kind, isAmbiguous }] : [];
}

export function namesOf(id: string, name: string, nicknames: string[] = []): Name[] {
  const parts = name.split(/[\s・·]+/).map(foldedWordsOf);
  const whole = parts.flat();
  const first = parts.find((words) => words.length > 0 && !TITLES.has(words.join(' '))) ?? whole;
  return [
    ...nameOf(whole, 'whole'),
    ...nicknames.flatMap((nickname) => nameOf(foldedWordsOf(nickname), 'whole')),
    ...(first.length < whole.length ? nameOf(first, 'first') : []),
    ...nameOf(foldedWordsOf(id), 'id'),
  ];
}

export function memberOf(id: string, name: string, inRooms: InRooms): Member {
  const { nicknames, keywords = [], talkativeness = USUAL_TALKATIVENESS } = inRooms;
  return {
    id,
    talkativeness,
    names: namesOf(id, name, nicknames),
    keywords: [...new Set(keywords)].map((key) => ({ key, anchor: anchorOfKey(key) ?? '' })),
  };
}
