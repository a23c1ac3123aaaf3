// The ids and texts of a run. Each says where it belongs, so that one which has strayed gives itself away.

/** A direct chat has a user, and a room has none. */
export interface Chat {
  personaId?: string | undefined;
  userId?: string | undefined;
  roomId?: string | undefined;
}

/** The names of a village's personas. A bubble sometimes names one, which in a room starts a relay. */
export const NAMES = ['Mina', 'Theo', 'Ida', 'Noor'];

/** The id of each persona, user and room begins with its village's, as in `v3p0`, `v3u7` and `v3r1`. */
export const villageOf = ({ roomId, personaId }: Chat): string =>
  /^v\d+/.exec(roomId ?? personaId ?? '')?.[0] ?? 'none';

export const personasOf = (village: string): string[] => NAMES.map((_, at) => `${village}p${at}`);

/** A room has all of its village's personas but one. */
export const castOf = (roomId: string): string[] =>
  personasOf(villageOf({ roomId })).filter((_, at) => at !== Number(roomId.split('r')[1]) % NAMES.length);

/** A mark is a secret: every text has that of its chat and its writer, and the model repeats each mark in its prompt. */
export const markOf = ({ personaId, userId, roomId }: Chat): string => `~${roomId ?? personaId}_${userId ?? 'all'}~`;
export const marksIn = (text: string): string[] => [...new Set(text.match(/~\w+~/g))];

/** A room may know what was written in it. A direct chat may also know its user's lines in its persona's rooms. */
export function mayKnow({ personaId = '', userId, roomId }: Chat, mark: string): boolean {
  const [place = '', writer] = mark.slice(1, -1).split('_');
  if (roomId) return place === roomId;
  return writer === userId && (place === personaId || (place.includes('r') && castOf(place).includes(personaId)));
}

/** A user's message begins with a tag that no other has. */
export const tagOf = (chat: Chat, index: number): string => `message ${index} ${markOf(chat)}`;
export const tagIn = (text: string): string => /^message \d+ ~\w+~/.exec(text)?.[0] ?? '';

/** A text of the model is unique: it names its model call and its place in that call's answer. */
export const draftText = (call: number, place: number | 'picture', words: string[]): string =>
  `call ${call} bubble ${place} ${words.join(' ')}`;

/** Gives the model's texts in a bubble. A voice note has several, and a picture's description has no `index`. */
export function draftTextsIn(bubble: string): { call: number; index: number | null }[] {
  return [...bubble.matchAll(/call (\d+) bubble (\d+|picture)/g)].map(([, call, index]) => ({
    call: Number(call),
    index: index === 'picture' ? null : Number(index),
  }));
}
