// How a room's speakers are named in a terminal. A user's label starts with `@`, a notice's with `[`, and a persona's
// with neither. Whatever could end a label early is quoted, so no id or name can pass for another speaker.
import type { Room, RoomMessage } from '@kith/contracts';

const PLAIN_ID = /^[\p{L}\p{N}_.-]+$/u;
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .'’_-]*$/u;

const quotedUnless = (plain: RegExp, text: string): string => (plain.test(text) ? text : JSON.stringify(text));

export const userLabel = (id: string, name?: string | null): string =>
  `@${quotedUnless(PLAIN_ID, id)}${name && name !== id ? ` ${JSON.stringify(name)}` : ''}`;

/** Names a persona, with its id if another in the room has the same name. */
export function personaLabel({ personas }: Room, id: string, given?: string | null): string {
  const name = given ?? personas.find((persona) => persona.id === id)?.displayName ?? id;
  const isShared = personas.some((other) => other.id !== id && other.displayName === name);
  return quotedUnless(PLAIN_NAME, name) + (isShared ? ` (${quotedUnless(PLAIN_ID, id)})` : '');
}

export type Line = Pick<RoomMessage, 'author' | 'userId' | 'personaId' | 'name' | 'text'>;

export function labelOf(room: Room, { author, userId, personaId, name }: Line): string {
  if (author === 'user') return userLabel(userId ?? '', name);
  if (personaId !== undefined) return personaLabel(room, personaId, name);
  return userId === undefined ? '[notice]' : `[notice for ${userLabel(userId)}]`;
}
