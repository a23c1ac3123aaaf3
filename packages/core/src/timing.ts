import { MINUTE, type Mode, type Pace, type Random, SECOND } from '@kith/contracts';

function logNormal(median: number, spread: number, random: Random): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return median * Math.exp(spread * normal);
}

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

type TimedPace = Exclude<Pace, 'instant'>;

/** Seconds until the persona looks at a message: [median, spread, least, most]. */
const REPLY: Record<TimedPace, Record<'free' | 'busy', [number, number, number, number]>> = {
  brisk: { free: [2.5, 0.4, 2, 6], busy: [25, 0.4, 15, 60] },
  human: { free: [90, 1.6, 4, 3600], busy: [1200, 0.8, 300, 7200] },
};

export function replyDelayMs(pace: Pace, mode: Mode, random: Random): number {
  if (pace === 'instant') return 0;
  const [median, spread, least, most] = REPLY[pace][mode === 'do_not_disturb' ? 'busy' : 'free'];
  return Math.round(clamp(logNormal(median, spread, random), least, most) * SECOND);
}

/** Seconds to type a bubble: a start-up time and a time for each character, levelling off at `most`. */
const TYPING: Record<TimedPace, { start: number; perCharacter: number; most: number; spread: number }> = {
  brisk: { start: 0.5, perCharacter: 0.03, most: 3.5, spread: 0.15 },
  human: { start: 2.3, perCharacter: 0.205, most: 50, spread: 0.5 },
};

export function typingDelayMs(text: string, pace: Pace, random: Random): number {
  if (pace === 'instant') return 0;
  const { start, perCharacter, most, spread } = TYPING[pace];
  const median = Math.min(most, start + perCharacter * [...text].length);
  return Math.round(clamp(logNormal(median, spread, random), median / 4, median * 4) * SECOND);
}

/** Each further message holds a turn for `gap`, but never more than `cap` past the time first set. */
export const QUIET: Record<Pace, { gap: number; cap: number }> = {
  instant: { gap: 0, cap: 0 },
  brisk: { gap: 2 * SECOND, cap: 15 * SECOND },
  human: { gap: 6 * SECOND, cap: 45 * SECOND },
};

/** A busy persona that replied this recently is still in the chat, and answers as if it were free. */
export const STAYS_IN_CHAT = 5 * MINUTE;

/** `ms`, give or take a fifth, so that work that failed together does not come back together. */
export function jittered(ms: number, random: Random): number {
  return Math.round(ms * (0.8 + 0.4 * random()));
}
