// A reply that was written with a fact in view must not go out once that fact has changed or gone.
import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import type { LockedPersona } from '../persona/lock.ts';
import { applyToTurn } from '../transition/apply.ts';

/** Drops the conversation's draft, and the texts of an interrupted or a replaced reply that its turn would be shown. */
export async function dropDraft(locked: LockedConversation): Promise<void> {
  await applyToTurn(locked, { type: 'interjection' });
  // A reply that was cut short has just handed its unsent bubbles to the next turn.
  const progress = locked.turn?.progress;
  if (progress) Object.assign(progress, { unsent: [], redo: progress.redo && { ...progress.redo, texts: [] } });
}

/** Drops all that a direct chat's or a seat's turns may hold of something forgotten: traces, calls and the draft. */
export async function dropTurnWork(locked: LockedConversation): Promise<void> {
  await store.deleteTraces(locked.tx, locked.seat.id);
  await store.hideCalls(locked.tx, locked.seat.id);
  await dropDraft(locked);
}

/** The result of a `search_memory` call names the room of a line under this field. */
export const IN_ROOM = 'inGroupChat';

/**
 * Reaches the direct chats that may have read a room's forgotten lines. It takes each one's lock, so the room's must have
 * been released.
 */
export async function forgetInDirectChats(engine: Engine, room: store.Room, messageIds: string[]): Promise<DueStep[]> {
  const due: DueStep[] = [];
  for (const id of await store.chatsOfWriters(engine.db, messageIds)) {
    const result = await withConversationIfExists(engine, id, async (locked) => {
      const { tx, turn, persona } = locked;
      // A search that is under way has stored nothing yet.
      const mayBeSearching = turn?.state === 'recalling' || turn?.state === 'drafting';
      if (await store.hasRecalled(tx, id, messageIds, `"${IN_ROOM}":`)) await dropTurnWork(locked);
      else if (mayBeSearching && room.personaKeys.includes(persona.key)) await dropDraft(locked);
    });
    due.push(...(result?.due ?? []));
  }
  return due;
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
