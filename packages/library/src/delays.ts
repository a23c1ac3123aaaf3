import { Mode, Pace, parseRequest, SECOND } from '@kith/contracts';
import { replyDelayMs, typingDelayMs } from '@kith/core';
import { z } from 'zod';

interface Tempo {
  /** `brisk`, if left out. */
  pace?: Pace | undefined;
  /** Gives a number in [0, 1). */
  rng?: (() => number) | undefined;
}

interface ReplyMoment extends Tempo {
  availability: Mode;
  /** How long the user took over their own reply. People answer a quick reply quickly. */
  previousReplySeconds?: number | undefined;
}

const Tempo = z.strictObject({
  pace: Pace.default('brisk'),
  rng: z.custom<() => number>((value) => typeof value === 'function', 'Must be a function').optional(),
});
const ReplyMoment = Tempo.extend({ availability: Mode, previousReplySeconds: z.number().min(0).optional() });
const Typing = Tempo.extend({ text: z.string() });

/** Seconds until a persona looks at a message. An offline one does not until it is back, which gives `Infinity`. */
export function createReplyDelay(moment: ReplyMoment): number {
  const { availability: mode, pace, previousReplySeconds, rng = Math.random } = parseRequest(ReplyMoment, moment);
  if (mode === 'offline') return Infinity;
  const previousMs = previousReplySeconds === undefined ? null : previousReplySeconds * SECOND;
  return replyDelayMs({ mode, pace, previousMs }, rng) / SECOND;
}

/** Seconds that a persona takes to type a bubble. */
export function createTypingDelay(text: string, tempo: Tempo = {}): number {
  const { pace, rng = Math.random } = parseRequest(Typing, { ...tempo, text });
  return typingDelayMs(text, { pace }, rng) / SECOND;
}
