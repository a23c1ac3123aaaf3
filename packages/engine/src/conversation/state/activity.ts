// Owns the user's `name`, and when each side last wrote.
import type { Instant } from '@kith/contracts';
import * as store from '@kith/store';
import { deferSteps, type LockedConversation } from '../lock.ts';
import { change } from './change.ts';

export function setUserName({ participants }: LockedConversation, name: string | null): void {
  change(participants.user, { name });
}

export function setLastInbound({ participants }: LockedConversation, at: Instant | null): void {
  change(participants.user, { lastInboundAt: at });
}

/** Notes that the user in view writes now, which starts the chat's silence anew. */
export function noteInbound(locked: LockedConversation): void {
  const { tx, conversation, hasSilenceTrigger, now } = locked;
  setLastInbound(locked, now);
  if (hasSilenceTrigger) deferSteps(locked, store.restartSilence(tx, conversation, now));
}

export function setLastReply({ participants }: LockedConversation, at: Instant | null): void {
  change(participants.persona, { lastReplyAt: at });
}
