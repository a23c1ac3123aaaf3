import type { KithEvent, Message, RoomMessage } from '@kith/contracts';

/** A message that got its 202. */
export interface Accepted {
  id: string;
  /** The id of its conversation or room. */
  chatId: string;
  userId: string;
  text: string;
  /** In a room, the personas that are to answer it. */
  addressedTo?: string[];
  /** The text that an edit gave it. */
  editedTo?: string;
  isDeleted?: boolean;
}

/** A request to regenerate a reply that got its 202. */
export interface Regenerated {
  oldTurnId: string;
  turnId: string;
}

/** All that the checker may know: what a caller of the API and a receiver of webhooks can see. */
export interface Evidence {
  accepted: Accepted[];
  regenerated: Regenerated[];
  /** From `GET /v1/events`. */
  log: KithEvent[];
  /** The messages of each conversation and room, by its id. */
  messages: Map<string, (Message | RoomMessage)[]>;
  /** Each request that the receiver took, repeats included, in order of arrival. */
  delivered: KithEvent[];
}

/** Every text carries the mark of its user and its room, and the model answers with each mark that it finds in its prompt. */
export const markOf = (userId: string, roomId?: string): string => `~${roomId ? `${roomId}_` : ''}${userId}~`;
export const marksIn = (text: string): string[] => [...new Set(text.match(/~\w+~/g))];

/** A room may know only what was written in it, and a direct chat only what its own user wrote, there or in a room. */
export function mayKnow({ userId, roomId }: { userId?: string | undefined; roomId?: string }, mark: string): boolean {
  return roomId ? mark.startsWith(`~${roomId}_`) : mark === markOf(userId ?? '') || mark.endsWith(`_${userId}~`);
}

/** The personas' names. A bubble sometimes names one, which in a room starts a relay. */
export const NAMES = ['Mina', 'Theo', 'Ida', 'Noor'];

/** A bubble's text is unique: it names its model call and its place in that call's answer. */
export const bubbleText = (call: number, index: number, marks: string[]): string =>
  `call ${call} bubble ${index} ${marks.join(' ')}`;

export function placeOf(text: string): { call: number; index: number } {
  const [, call, index] = /^call (\d+) bubble (\d+)/.exec(text) ?? [];
  return { call: Number(call), index: Number(index) };
}
