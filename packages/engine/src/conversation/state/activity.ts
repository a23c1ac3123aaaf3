// Owns the user's `name`, and when each side last wrote.
import type { Instant } from '@kith/contracts';
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

export function setUserName({ participants }: LockedConversation, name: string | null): void {
  change(participants.user, { name });
}

export function setLastInbound({ participants }: LockedConversation, at: Instant | null): void {
  change(participants.user, { lastInboundAt: at });
}

export function setLastReply({ participants }: LockedConversation, at: Instant | null): void {
  change(participants.persona, { lastReplyAt: at });
}
