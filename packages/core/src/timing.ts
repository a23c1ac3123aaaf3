import { MINUTE, type Mode, type Pace, type Random, SECOND } from '@kith/contracts';

/** These are the figures of the `human` pace, in seconds. `npm run fit:timing` gives them. */
export const HUMAN = {
  /** Reply delays are log-logistic, cut off at `most`. */
  reply: { scale: 150, spread: 1.2, most: 3600 },
  /** The correlation of the logarithms of two delays in a row, and the median delay that it works from. */
  momentum: { strength: 0.49, median: 119 },
  /** The median gap before a bubble is `start` plus a time for each character, levelling off at `most`. */
  typing: { start: 1.25, perCharacter: 0.24, most: 45, spread: 0.15 },
  /** Before this share of bubbles a person also stops to think, for a median of `seconds`. */
  pause: { share: 0.15, seconds: 30 },
};

/** Draws a log-logistic value below `most`. It takes one random number and rises with it. */
function draw(scale: number, spread: number, most: number, random: Random): number {
  const share = random() / (1 + (scale / most) ** (1 / spread));
  return scale * (share / (1 - share)) ** spread;
}

export interface Tempo {
  pace: Pace;
  /** The speed is the persona's own factor, where 2 is twice as fast. */
  speed?: number | undefined;
}

export interface Moment extends Tempo {
  /** `glance` is a busy persona that is still in the chat. */
  mode: Mode | 'glance';
  /** How long the other side took over its own reply. */
  previousMs?: number | null | undefined;
}

function humanSeconds({ mode, speed = 1, previousMs }: Moment, random: Random): number {
  if (mode === 'do_not_disturb') return 300 + draw(900 / speed, 0.5, 6900, random);
  const { reply, momentum } = HUMAN;
  const most = mode === 'glance' ? 120 : reply.most;
  if (previousMs === null || previousMs === undefined) return draw(reply.scale / speed, reply.spread, most, random);
  const previous = Math.min(2 * reply.most, Math.max(2, previousMs / SECOND));
  const scale = (reply.scale / speed) * (previous / momentum.median) ** momentum.strength;
  return draw(scale, reply.spread * Math.sqrt(1 - momentum.strength ** 2), most, random);
}

/**
 * Returns how long until the persona looks at a message. `brisk` is the same shape, pressed into 2 to 7 s, or to a
 * minute when busy.
 */
export function replyDelayMs(moment: Moment, random: Random): number {
  if (moment.pace === 'instant') return 0;
  const human = humanSeconds(moment, random);
  const brisk = moment.mode === 'do_not_disturb' ? 0.7 * Math.sqrt(human) : 2 + 5 * Math.sqrt(human / HUMAN.reply.most);
  return Math.round(Math.max(2, moment.pace === 'human' ? human : brisk) * SECOND);
}

const BRISK_TYPING = { start: 0.5, perCharacter: 0.03, most: 3.5, spread: 0.1 };

export function typingDelayMs(
  text: string,
  { pace, speed = 1 }: Tempo,
  random: Random,
  { typing, pause } = HUMAN,
): number {
  if (pace === 'instant') return 0;
  const { start, perCharacter, most, spread } = pace === 'human' ? typing : BRISK_TYPING;
  const median = Math.min(most, start + perCharacter * [...text].length) / speed;
  const typed = Math.max(median / 4, draw(median, spread, median * (pace === 'human' ? 4 : 2), random));
  const paused = pace === 'human' && random() > 1 - pause.share ? draw(pause.seconds / speed, 0.7, 120, random) : 0;
  return Math.round((typed + paused) * SECOND);
}

/** A recording takes `start` seconds and a time for each character, up to `most`. `human` is 14 characters a second. */
const RECORDING = {
  brisk: { start: 1, perCharacter: 0.02, most: 6 },
  human: { start: 2, perCharacter: 0.07, most: 60 },
};

/** Returns how long a voice note of this text takes to record, give or take a tenth. */
export function recordingDelayMs(text: string, { pace, speed = 1 }: Tempo, random: Random): number {
  if (pace === 'instant') return 0;
  const { start, perCharacter, most } = RECORDING[pace];
  const seconds = Math.min(most, start + perCharacter * [...text].length) / speed;
  return Math.round(seconds * (0.9 + 0.2 * random()) * SECOND);
}

/** Each further message debounces a turn by `gap`, but never to more than `cap` past the time first set. */
export const DEBOUNCE: Record<Pace, { gap: number; cap: number }> = {
  instant: { gap: 0, cap: 0 },
  brisk: { gap: 2 * SECOND, cap: 15 * SECOND },
  human: { gap: 6 * SECOND, cap: 45 * SECOND },
};

/** A busy persona that replied this recently is still in the chat. */
export const STAYS_IN_CHAT = 5 * MINUTE;

/** Returns `ms`, give or take a fifth, so that work that failed together does not come back together. */
export function jittered(ms: number, random: Random): number {
  return Math.round(ms * (0.8 + 0.4 * random()));
}
