// Owns the conversation's `ScreeningState`: which messages have been checked for a crisis, and answered for one.
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

export function markScreened({ conversation }: LockedConversation, seq: number): void {
  change(conversation, { screenedSeq: seq });
}

export function markFlagged({ conversation }: LockedConversation, seq: number): void {
  change(conversation, { flaggedSeq: seq });
}
