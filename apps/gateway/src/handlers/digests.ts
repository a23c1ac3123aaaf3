import { listDigests } from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import type { Handlers } from '../handlers.ts';

export function digestHandlers(kith: Runtime): Pick<Handlers, 'listConversationDigests' | 'listRoomDigests'> {
  return {
    listConversationDigests: ({ id, query }) => listDigests(kith, { of: 'conversation', id }, query),
    listRoomDigests: ({ id, query }) => listDigests(kith, { of: 'room', id }, query),
  };
}
