import { found } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { requirePersona } from './lock.ts';

/** What a route is about: a persona for all its users, or one conversation. */
export interface Scope {
  of: 'persona' | 'conversation';
  id: string;
}

export async function subjectOf(engine: Engine, { of, id }: Scope): Promise<store.Subject> {
  if (of === 'persona') return { personaKey: (await requirePersona(engine, id)).key, conversationId: null };
  return { personaKey: found((await store.findConversation(engine.db, id))?.personaKey, of, id), conversationId: id };
}
