import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type LockedConversation, withConversationIfExists } from './lock.ts';

/**
 * Finishes a chat's step and runs `work` under the chat's lock, unless the step has moved or the chat is gone. The step's
 * subject is the id of a conversation or a seat, and may go on after a dot.
 */
export async function finishChatStep(
  engine: Engine,
  step: DueStep,
  work: (locked: LockedConversation) => unknown,
): Promise<DueStep[]> {
  const result = await withConversationIfExists(engine, step.subject.split('.')[0] ?? '', async (locked) => {
    if (await store.finishStep(locked.tx, step)) await work(locked);
  });
  if (!result) await store.finishStep(engine.db, step);
  return result?.due ?? [];
}

/**
 * Finishes the step of an item in a conversation, such as a planned turn or an action's call, and runs `work` on that
 * item. The step's subject is its seat's id, a dot and the item's id. A step that has moved changes nothing.
 */
export function finishItemStep<Item>(
  engine: Engine,
  step: DueStep,
  find: (sql: store.Sql, id: string) => Promise<Item | undefined>,
  work: (locked: LockedConversation, item: Item) => Promise<void>,
): Promise<DueStep[]> {
  return finishChatStep(engine, step, async (locked) => {
    const item = await find(locked.tx, step.subject.split('.')[1] ?? '');
    if (item) await work(locked, item);
  });
}
