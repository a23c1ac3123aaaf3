import type { Memory, RouteName } from '@kith/contracts';

/** Whose memories these are: a persona's own, or those that it has of one conversation. */
export interface Owner {
  scope: Memory['scope'];
  id: string;
}

export const PATHS = {
  persona: '/v1/personas/{id}/memories',
  conversation: '/v1/conversations/{id}/memories',
} as const;

export const operationOf = (verb: 'add' | 'change' | 'forget', { scope }: Owner): RouteName =>
  `${verb}${scope === 'persona' ? 'Persona' : 'Conversation'}Memory`;
