// Owns the conversation's `SleepState`: how far its messages have become facts, and its summary.
import type { Instant } from '@kith/contracts';
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

/** Notes when the `sleep` step is due, or with null that there is none. */
export function setSleepTime({ conversation }: LockedConversation, sleepAt: Instant | null): void {
  change(conversation, { sleepAt });
}

/** Notes that sleep is done with the messages up to `seq`. The summary stays unless there is a new one. */
export function markSlept({ conversation }: LockedConversation, seq: number, summary?: string): void {
  change(conversation, { sleptSeq: seq, sleepFailures: 0, summary: summary || conversation.summary });
}

export function countSleepFailure({ conversation }: LockedConversation): void {
  change(conversation, { sleepAt: null, sleepFailures: conversation.sleepFailures + 1 });
}

/** Stores the summary without what was forgotten, and makes a sleep that is under way read its messages again. */
export function markForgotten({ conversation }: LockedConversation, summary: string | null): void {
  change(conversation, { summary, forgettings: conversation.forgettings + 1 });
}
