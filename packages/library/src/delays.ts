import { Mode, Pace, parseRequest, SECOND } from '@kith/contracts';
import { replyDelayMs, typingDelayMs } from '@kith/core';
import { z } from 'zod';

interface Tempo {
  /** The pace defaults to `brisk`. */
  pace?: Pace | undefined;
  /** The random source must return a number in [0, 1). */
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

/** Returns the seconds until a persona looks at a message, or `Infinity` if the persona is offline. */
export function createReplyDelay(moment: ReplyMoment): number {
  const { availability: mode, pace, previousReplySeconds, rng = Math.random } = parseRequest(ReplyMoment, moment);
  if (mode === 'offline') return Infinity;
  const previousMs = previousReplySeconds === undefined ? null : previousReplySeconds * SECOND;
  return replyDelayMs({ mode, pace, previousMs }, rng) / SECOND;
}

/** Returns the seconds that a persona takes to type a bubble. */
export function createTypingDelay(text: string, tempo: Tempo = {}): number {
  const { pace, rng = Math.random } = parseRequest(Typing, { ...tempo, text });
  return typingDelayMs(text, { pace }, rng) / SECOND;
}
