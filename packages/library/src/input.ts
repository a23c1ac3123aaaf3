import { Id, InstantInput, LIMITS, text } from '@kith/contracts';
import { z } from 'zod';

export type Time = Date | string;

export const Time = z.preprocess(
  (value) => (value instanceof Date && !Number.isNaN(value.getTime()) ? value.toISOString() : value),
  InstantInput,
);

export interface HistoryEntry {
  sender: 'user' | 'persona';
  time: Time;
  content: string;
}

export interface Exchange {
  datetime: Time;
  /** The chat so far, oldest first. The user's messages at its end are the ones to answer. */
  messageHistory: HistoryEntry[];
  /** Each user has memories of their own. */
  userId?: string;
}

export const Exchange = z.strictObject({
  datetime: Time,
  messageHistory: z.array(z.object({ sender: z.enum(['user', 'persona']), time: Time, content: text(LIMITS.text) })),
  userId: Id.default('user'),
});
