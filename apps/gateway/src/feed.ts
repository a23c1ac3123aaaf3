import { type Running, type Runtime, repeat } from '@kith/runtime';
import {
  type EventFilter,
  passes,
  type RoomReaders,
  reachesRooms,
  readEvents,
  readersOfRooms,
  type Stretch,
  sequenceEvents,
} from '@kith/store';

const POLL_MS = 50;
const BATCH = 500;

interface Batch extends Stretch {
  after: number;
  /** The readers of the events' rooms, by the rooms' keys. */
  rooms: Map<string, RoomReaders>;
  /** The streams that were waiting when `rooms` was read. It is out of date, or lacks the user, for any other. */
  readFor: Set<EventFilter>;
}

/**
 * Polls the event log once for all of a gateway's streams. It keeps only the newest batch: a reader that falls behind
 * reads the database at its own pace, so it costs no memory.
 */
export class Feed implements Running {
  #newest: Batch = { after: 0, through: 0, events: [], rooms: new Map(), readFor: new Set() };
  #polledAt = 0;
  #wantedAt = 0;
  readonly #waiting = new Map<() => void, EventFilter>();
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
    const events = shared ? (await readEvents(db.hot, after, head, {}, BATCH)).events : [];
    const roomKeys = [...new Set(events.flatMap(({ roomKey }) => roomKey ?? []))];
    const readFor = new Set(roomKeys.length > 0 ? this.#waiting.values() : []);
    const userIds = [...readFor].flatMap(({ userId }) => userId ?? []);
    const readers = roomKeys.length > 0 ? await readersOfRooms(db.hot, roomKeys, userIds) : [];
    const rooms = new Map(readers.map((room) => [room.key, room]));
    this.#newest = { after: shared ? after : head, through: head, events, rooms, readFor };
    for (const wake of this.#waiting.keys()) wake();
    return POLL_MS;
  }

  #waitForEvents(filter: EventFilter, waitMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      signal.addEventListener('abort', wake);
      this.#waiting.set(wake, filter);
    });
  }

  /** Returns the events after position `after`, waiting up to `waitMs` if there are none yet. */
  async next(after: number, filter: EventFilter, waitMs: number, signal: AbortSignal): Promise<Stretch> {
    if (after >= this.#newest.through) await this.#waitForEvents(filter, waitMs, signal);
    this.#wantedAt = this.runtime.clock.now();
    const newest = this.#newest;
    if (after >= newest.through) return { events: [], through: after };
    const knowsRooms = newest.rooms.size === 0 || !reachesRooms(filter) || newest.readFor.has(filter);
    if (after >= newest.after && knowsRooms) {
      return {
        events: newest.events.filter((logged) => logged.position > after && passes(filter, logged, newest.rooms)),
        through: newest.through,
      };
    }
    return readEvents(this.runtime.db, after, newest.through, filter, 100);
  }

  stop(): Promise<void> {
    return this.#poller.stop();
  }
}
