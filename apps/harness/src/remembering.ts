import { SECOND } from '@kith/contracts';
import type { World } from './world.ts';

export interface Chat {
  personaId: string;
  path: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests read any field of an answer
  facts(query?: string): Promise<any[]>;
  /** Says each text, waits for its reply, and gives the last prompt. */
  say(...texts: string[]): Promise<string>;
  /** Sleeps now, with a model that gives these facts, or that is this script. */
  sleep(facts: unknown, summary?: string): Promise<void>;
}

/** A new persona's conversation with the user `ana`. */
export async function openChat(world: World, settings: { personaId?: string } = {}): Promise<Chat> {
  const { api } = world;
  const personaId = settings.personaId ?? (await api.persona(settings));
  const path = `/v1/conversations/${(await api.post<{ id: string }>('/v1/conversations', { personaId, userId: 'ana' })).id}`;
  return {
    path,
    personaId,
    facts: (query = '') => api.all(`${path}/memories${query}`),
    async say(...texts) {
      for (const text of texts) await api.say(personaId, text).then(() => world.pass(SECOND));
      return world.model.named('reply').at(-1)?.prompt ?? '';
    },
    async sleep(facts, summary = '') {
      world.model.scripts.memory_extraction = (call) =>
        typeof facts === 'function' ? facts(call) : { facts, summary };
      await api.post(`${path}/sleep`);
      await world.pass();
    },
  };
}
