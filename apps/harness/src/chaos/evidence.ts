import type { KithEvent, Message } from '@kith/contracts';

/** A message that got its 202. */
export interface Accepted {
  id: string;
  conversationId: string;
  userId: string;
  text: string;
}

/** All that the checker may know: what a caller of the API and a receiver of webhooks can see. */
export interface Evidence {
  accepted: Accepted[];
  /** From `GET /v1/events`. */
  log: KithEvent[];
  /** From `GET /v1/conversations/{id}/messages`, by conversation. */
  messages: Map<string, Message[]>;
  /** Each request that the receiver took, repeats included, in order of arrival. */
  delivered: KithEvent[];
}

/** Every text carries its user's mark, and the model answers with each mark that it finds in its prompt. */
export const markOf = (userId: string): string => `~${userId}~`;
export const marksIn = (text: string): string[] => [...new Set(text.match(/~\w+~/g))];

/** A bubble's text is unique: it names its model call and its place in that call's answer. */
export const bubbleText = (call: number, index: number, marks: string[]): string =>
  `call ${call} bubble ${index} ${marks.join(' ')}`;

export function placeOf(text: string): { call: number; index: number } {
  const [, call, index] = /^call (\d+) bubble (\d+)/.exec(text) ?? [];
  return { call: Number(call), index: Number(index) };
}
