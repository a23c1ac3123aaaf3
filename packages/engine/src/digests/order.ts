import { DIGEST_LIMITS, type DigestRequest } from '@kith/contracts';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { orderDigestStep } from '../conversation/withdraw-digests.ts';
import { newId } from '../ids.ts';

interface DigestTrigger {
  id: string;
  digest: DigestRequest;
}

/** Gives where a trigger's next digest begins. The first one's start is stored too, so that a failure cannot move it. */
async function startOf({ tx, conversation, now }: LockedConversation, triggerId: string): Promise<store.DigestMark> {
  const known = await store.findDigestMark(tx, conversation.id, triggerId);
  if (known) return known;
  const first = (await store.markBeforeLast(tx, conversation.id, DIGEST_LIMITS.firstMessages)) ?? { seq: 0, at: now };
  await store.moveDigestMark(tx, conversation.id, triggerId, first);
  return first;
}

/**
 * Orders a digest of all that was said since the trigger's last one, and gives its id. One that is still being written
 * takes in the new messages, so no two overlap. If no user wrote, the digest is stored as skipped.
 */
export async function orderDigest(locked: LockedConversation, trigger: DigestTrigger): Promise<string> {
  const { tx, conversation, now } = locked;
  const end = { request: trigger.digest, throughSeq: conversation.seq, untilAt: now };
  const open = await store.findOpenDigest(tx, conversation.id, trigger.id);
  if (open) {
    await store.saveDigest(tx, { ...open, ...end });
    return open.id;
  }
  const start = await startOf(locked, trigger.id);
  const digest: store.DigestRow = {
    id: newId('dig', now),
    conversationId: conversation.id,
    triggerId: trigger.id,
    status: 'pending',
    afterSeq: start.seq,
    readSeq: start.seq,
    fromAt: start.at,
    ...end,
    text: null,
    messages: 0,
    leftOut: 0,
    failure: null,
    eventId: null,
  };
  if (await store.hasUserWrittenIn(tx, digest)) {
    await store.saveDigest(tx, digest);
    orderDigestStep(locked, digest.id);
  } else {
    await store.deleteSkippedBefore(tx, digest);
    await store.saveDigest(tx, { ...digest, status: 'skipped' });
  }
  return digest.id;
}
