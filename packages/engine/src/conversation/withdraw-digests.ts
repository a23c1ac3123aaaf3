// A digest mixes what was said, so no part of it can be kept once one of its messages is forgotten, changed or erased.
import * as store from '@kith/store';
import { deferSteps, type LockedConversation } from './lock.ts';

type Locked = Pick<LockedConversation, 'tx' | 'conversation' | 'now' | 'due'>;

/** Has a digest's next part written now. */
export function orderDigestStep(locked: Locked, digestId: string): void {
  const subject = `${locked.conversation.id}.${digestId}`;
  deferSteps(locked, store.putStep(locked.tx, { kind: 'digest', subject, dueAt: locked.now, lane: 'background' }));
}

/**
 * Deletes the text and the event of each digest that was made from one of these messages, whose rows must still be there.
 * A digest that is not finished, or that a mail or a webhook has yet to carry, is written again from what is left.
 */
export async function withdrawDigests(locked: Locked, messageIds: string[]): Promise<void> {
  const { tx, conversation, now, due } = locked;
  if (messageIds.length === 0) return;
  const digests = await store.digestsMadeFrom(tx, conversation.id, messageIds);
  const ordinals = digests.flatMap(({ ordinal }) => ordinal ?? []);
  if (ordinals.length > 0) due.push(...(await store.blankEvents(tx, conversation.id, ordinals, now)));
  for (const digest of digests) {
    const status = digest.status === 'pending' || digest.isOnItsWay ? 'pending' : 'withdrawn';
    await store.saveDigest(tx, { ...digest, status, text: null, readSeq: digest.afterSeq, messages: 0, leftOut: 0 });
    if (status === 'pending') orderDigestStep(locked, digest.id);
  }
}
