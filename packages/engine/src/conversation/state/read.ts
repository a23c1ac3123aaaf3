// Owns the user's `readSeq`.
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

/** Notes that the user has read everything up to this `seq`. The mark never moves back. */
export function markReadThrough({ participants: { user } }: LockedConversation, seq: number): void {
  change(user, { readSeq: Math.max(user.readSeq, seq) });
}
