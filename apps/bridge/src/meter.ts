import type { Arrival } from './platform.ts';

/** Counts one bot's traffic, for the metrics and the health check. An outcome is one of a few fixed words. */
export interface Meter {
  /** Counts an arrival that is settled, with an outcome such as `accepted`, `ignored` or `refused`. */
  received(type: Arrival['type'], outcome: string): void;
  /** Counts a try to send a message, with an outcome such as `sent`, `later`, `refused` or `blocked`. */
  sent(outcome: string): void;
  /** Changes the number of arrivals that wait for Kith (`in`), or of events that wait for the platform (`out`). */
  waiting(direction: 'in' | 'out', change: number): void;
  connected(open: boolean): void;
}
