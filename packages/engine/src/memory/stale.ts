// A reply that was written with a fact in view must not go out once that fact has changed or gone.
import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import type { LockedPersona } from '../persona/lock.ts';
import { applyToTurn } from '../transition/apply.ts';

/** Drops the conversation's draft, and what an interrupted reply left unsent. */
export async function dropDraft(locked: LockedConversation): Promise<void> {
  if (locked.turn) locked.turn.progress.unsent = [];
  await applyToTurn(locked, { type: 'interjection' });
}

/**
 * Drops a persona's drafts and what its searches found. Gives the conversations whose reply has begun and recalled the
 * fact, for `stopReplies`.
 */
export async function dropOwnDrafts({ tx, persona, now, due }: LockedPersona, factId: string): Promise<string[]> {
  due.push(...(await store.dropDrafts(tx, persona.key, now)));
  await store.clearSearches(tx, persona.key);
  return store.recalling(tx, persona.key, factId);
}

/** Stops the replies of these conversations. It takes each one's lock, so the persona's must have been released. */
export async function stopReplies(engine: Engine, conversationIds: string[]): Promise<DueStep[]> {
  const due: DueStep[] = [];
  for (const id of conversationIds) {
    const stopped = await withConversationIfExists(engine, id, (locked) =>
      applyToTurn(locked, { type: 'interjection' }),
    );
    due.push(...(stopped?.due ?? []));
  }
  return due;
}
