import { type Running, type Runtime, repeat } from '@kith/runtime';
import { type EventFilter, passes, readEvents, type Stretch, sequenceEvents } from '@kith/store';

const POLL_MS = 50;
const BATCH = 500;

/**
 * Polls the event log once for all of a gateway's streams. It keeps only the newest batch: a reader that falls behind
 * reads the database at its own pace, so it costs no memory.
 */
export class Feed implements Running {
  #newest: Stretch & { after: number } = { after: 0, through: 0, events: [] };
  #polledAt = 0;
  #wantedAt = 0;
  readonly #waiting = new Set<() => void>();
  readonly #poller: Running;

  constructor(private readonly runtime: Runtime) {
    this.#poller = repeat('event feed', runtime.log, () => this.#poll());
  }

  async #poll(): Promise<number> {
    const { db, clock } = this.runtime;
    const wanted = this.#waiting.size > 0 || clock.now() - this.#wantedAt < 1000;
    // With no stream open, events are still numbered every second.
    if (!wanted && clock.now() - this.#polledAt < 1000) return 2 * POLL_MS;
    this.#polledAt = clock.now();
    const { head } = await sequenceEvents(db);
    const after = this.#newest.through;
    if (head === after) return POLL_MS;
    const shared = wanted && head - after <= BATCH;
    this.#newest = {
      after: shared ? after : head,
      through: head,
      events: shared ? (await readEvents(db.hot, after, head, {}, BATCH)).events : [],
    };
    for (const wake of this.#waiting) wake();
    return POLL_MS;
  }

  #waitForEvents(waitMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      signal.addEventListener('abort', wake);
      this.#waiting.add(wake);
    });
  }

  /** Returns the events after position `after`, waiting up to `waitMs` if there are none yet. */
  async next(after: number, filter: EventFilter, waitMs: number, signal: AbortSignal): Promise<Stretch> {
    if (after >= this.#newest.through) await this.#waitForEvents(waitMs, signal);
    this.#wantedAt = this.runtime.clock.now();
    const newest = this.#newest;
    if (after >= newest.through) return { events: [], through: after };
    if (after >= newest.after) {
      return {
        events: newest.events.filter(({ position, event }) => position > after && passes(filter, event)),
        through: newest.through,
      };
    }
    return readEvents(this.runtime.db, after, newest.through, filter, 100);
  }

  stop(): Promise<void> {
    return this.#poller.stop();
  }
}
