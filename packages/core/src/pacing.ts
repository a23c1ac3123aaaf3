import { type Instant, MINUTE } from '@kith/contracts';

/** A person takes longer than this to answer now and then. A bot never does. */
const PROMPT_ANSWER = 10 * MINUTE;

/** Returns how many of the persona's replies in a row have been answered promptly, counting this answer. */
export function streakAfter(streak: number, lastReplyAt: Instant | null, now: Instant): number {
  return lastReplyAt !== null && now - lastReplyAt < PROMPT_ANSWER ? streak + 1 : 0;
}
