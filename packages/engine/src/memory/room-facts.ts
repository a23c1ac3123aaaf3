// Sleep in a room must tell its speakers apart: a fact belongs to one of them, and only that one can be its source.
import type { Labels, RoomFact } from '@kith/brain';
import { isSameSubject, type Subject } from '@kith/memory';
import type * as store from '@kith/store';
import type { Candidate, Shown } from './consolidate.ts';

/** Lists the users and the personas that speak in a piece. Sleep can add or change facts about these alone. */
export function subjectsOf(piece: store.MessageRow[]): { userIds: string[]; personaIds: string[] } {
  const distinct = (field: keyof Subject): string[] => [...new Set(piece.flatMap((line) => line[field] ?? []))];
  return { userIds: distinct('userId'), personaIds: distinct('personaId') };
}

/** Finds a line by the one whom a fact is about: the speaker with that label, or else the only one that it cites. */
function lineOfSubject({ who, sources }: RoomFact, { messages }: Shown, labels: Labels): store.MessageRow | undefined {
  const label = who.trim().toLowerCase();
  const named = [...messages.values()].find((line) => labels.of(line)?.toLowerCase() === label);
  const [first, ...others] = sources.flatMap((id) => messages.get(id) ?? []);
  return named ?? (first && others.every((line) => isSameSubject(line, first)) ? first : undefined);
}

/** Says whom each of a model's facts is about. One that is about nobody in the piece loses its sources, and so is dropped. */
export function attributed(facts: RoomFact[], shown: Shown, labels: Labels): Candidate[] {
  return facts.map((fact) => {
    const line = lineOfSubject(fact, shown, labels);
    if (!line) return { ...fact, about: 'user', alias: null, sources: [] };
    const speaker = { userId: line.userId, personaId: line.personaId, label: labels.of(line) ?? '' };
    return { ...fact, about: line.userId === null ? 'persona' : 'user', alias: null, speaker };
  });
}

/** Parts a text into Latin words and other letters, since other scripts may join a name to what follows it. */
const spaced = (text: string): string =>
  ` ${text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{sc=Latin}\p{N}]+|\p{L}/gu)
    ?.join(' ')} `;

/** Tells whether a text has a speaker's first name. */
export const namesSpeaker = (text: string, label: string): boolean =>
  spaced(text).includes(spaced(label.split(' ')[0] ?? ''));
