import { setTimeout as sleep } from 'node:timers/promises';
import { type Lane, SECOND } from '@kith/contracts';
import { within } from './shutdown.ts';

/** Background steps start this many at a time, so that they still share transactions. */
const BATCH_SIZE = 4;

/** After this long without a live step nobody is chatting, so background steps are not paced. */
const IDLE_AFTER = 5 * SECOND;

/** Batches of background steps are at most this far apart, so that they never starve. */
const LONGEST_GAP = SECOND / 2;

/** A background step waits this long at most for the live steps under way. A longer one is waiting, and not working. */
const GIVE_WAY_MS = 30;

/** A pacer reads these gauges of its process. Both are in milliseconds. */
export interface Gauges {
  now(): number;
  /** Returns how long the event loop has been busy in all. */
  busy(): number;
}

const PROCESS: Gauges = { now: () => performance.now(), busy: () => performance.eventLoopUtilization().active };

/**
 * Spaces out background steps while people are chatting. Separate slots keep those steps from filling a worker, but not
 * from taking all of its time and Postgres's. The gap follows what a step has lately cost, so it suits a slow machine
 * and a fast one.
 */
export class Pacer {
  #liveAt = -Infinity;
  #costMs = 0;
  #sample: { at: number; busy: number; steps: number };
  #next = { at: 0, places: 0 };
  readonly #live = new Set<Promise<void>>();

  /** While people are chatting, background steps get `share` of the process's time. */
  constructor(
    private readonly share: number,
    private readonly gauges: Gauges = PROCESS,
  ) {
    this.#sample = { at: gauges.now(), busy: gauges.busy(), steps: 0 };
  }

  #count(now: number): void {
    const { at, busy, steps } = this.#sample;
    if (now - at < SECOND) this.#sample.steps += 1;
    else {
      this.#sample = { at: now, busy: this.gauges.busy(), steps: 1 };
      if (now - at < IDLE_AFTER && steps > 0) this.#costMs = (this.#sample.busy - busy) / steps;
    }
  }

  /** Counts a step that is about to start, and returns how long it must wait first. */
  waitFor(lane: Lane): number {
    const now = this.gauges.now();
    this.#count(now);
    if (lane === 'live') this.#liveAt = now;
    if (lane === 'live' || this.share === 1 || now - this.#liveAt > IDLE_AFTER) return 0;
    if (this.#next.places === 0) {
      const gap = Math.min(LONGEST_GAP, (BATCH_SIZE * this.#costMs) / this.share);
      this.#next = { at: Math.max(now, this.#next.at + gap), places: BATCH_SIZE };
    }
    this.#next.places -= 1;
    return Math.max(0, this.#next.at - now);
  }

  /** Runs a live step at once. A background step waits for its place, and then gives way to the live ones under way. */
  async run(lane: Lane, step: () => Promise<void>): Promise<void> {
    const ms = this.waitFor(lane);
    if (lane === 'live') {
      const running = step();
      this.#live.add(running);
      return running.finally(() => this.#live.delete(running));
    }
    if (ms > 0) await sleep(ms);
    if (this.share < 1 && this.#live.size > 0) await within(GIVE_WAY_MS, Promise.allSettled(this.#live));
    return step();
  }
}
