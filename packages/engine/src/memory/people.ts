// The people of a room, as its memory knows them.
import { invalidRequest } from '@kith/contracts';
import type { Fact, Hit, Speakers, Subject } from '@kith/memory';
import * as store from '@kith/store';
import type { Parties } from '../conversation/audience.ts';

/** Gives the name of the one whom a room's fact is about, or who wrote a room's line. */
export type NameOf = (subject: Subject & { speakerName?: string | null }) => string | null;

/** Reads the names of these subjects. A line has its own, so only a fact about a user needs a query. */
export async function namesOf(sql: store.Sql, room: store.Room, hits: (Hit | Fact)[]): Promise<NameOf> {
  const userIds = hits.flatMap((hit) => ('space' in hit ? (hit.userId ?? []) : []));
  const names = await store.namesInRoom(sql, room.key, userIds);
  return ({ userId, personaId, speakerName }) =>
    speakerName ?? (userId === null ? room.cast.find(({ id }) => id === personaId)?.name : names.get(userId)) ?? null;
}

/** Gives the names that say nothing of what a room's text is about: that of its own subject, and no other. */
export function speakersAround({ userId }: Subject, name: string | null, { persona }: Parties): Speakers {
  return { user: userId === null ? null : name, persona: userId === null ? (name ?? '') : '', locale: persona.locale };
}

export function unknownPersona(path: string, personaId: string): { path: string; message: string } {
  return { path, message: `This room has no persona with the id ${JSON.stringify(personaId)}` };
}

/** Refuses a fact about somebody who is not in the room. Erasure finds a user's facts only in that user's rooms. */
export async function checkSubject(sql: store.Sql, room: store.Room, { userId, personaId }: Subject): Promise<void> {
  if (personaId !== null && !room.cast.some(({ id }) => id === personaId))
    throw invalidRequest([unknownPersona('personaId', personaId)]);
  if (userId === null || (await store.namesInRoom(sql, room.key, [userId])).has(userId)) return;
  const message = `The user ${JSON.stringify(userId)} has never been in this room. Admit them first`;
  throw invalidRequest([{ path: 'userId', message }]);
}
