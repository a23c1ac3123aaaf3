import { DAY, HOUR, MINUTE } from '@kith/contracts';

/** How often a calendar is fetched. */
export type Polling = 'full' | 'slow' | 'resting';

const EVERY = { full: 30 * MINUTE, slow: 12 * HOUR };
const FIRST_RETRY = 5 * MINUTE;

/** Decides how often to fetch the calendar of a user who has been silent for this long. */
export const pollingAfter = (silenceMs: number): Polling =>
  silenceMs < 3 * DAY ? 'full' : silenceMs < 30 * DAY ? 'slow' : 'resting';

/** Gives the wait before the next fetch, without jitter. It doubles with each failure in a row. */
export function pollWaitMs(polling: keyof typeof EVERY, failures: number): number {
  return failures === 0 || polling === 'slow'
    ? EVERY[polling]
    : Math.min(EVERY.slow, FIRST_RETRY * 2 ** (failures - 1));
}
