import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';

/** Takes a conversation's undelivered crisis events out of its order, so that no stuck event blocks them. */
export function expedite({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    await store.lockConversation(tx, step.subject);
    return (await store.finishStep(tx, step)) ? store.detachCrisisDeliveries(tx, step.subject, clock.now()) : [];
  });
}
