import type { RouteName } from '@kith/contracts';

/** Whose memories these are: a persona's own, those that it has of one conversation, or a room's. */
export interface Owner {
  scope: keyof typeof PATHS;
  id: string;
}

export const PATHS = {
  persona: '/v1/personas/{id}/memories',
  conversation: '/v1/conversations/{id}/memories',
  room: '/v1/rooms/{id}/memories',
} as const;

const NOUNS = { persona: 'Persona', conversation: 'Conversation', room: 'Room' } as const;

export const operationOf = (verb: 'add' | 'change' | 'forget', { scope }: Owner): RouteName =>
  `${verb}${NOUNS[scope]}Memory`;
