import type { Lease } from '@kith/contracts';

/** Decides when this process hands a bot over, so that processes end up with about as many each. */
export class Balance {
  readonly #running = new Set<object>();
  readonly #handedOverAt = new Map<object, number>();

  constructor(private readonly ttlMs: number) {}

  /** How many bots this process runs. */
  get load(): number {
    return this.#running.size;
  }

  started(bot: object): void {
    this.#running.add(bot);
  }

  stopped(bot: object): void {
    this.#running.delete(bot);
  }

  /**
   * Tells whether to hand a bot over now, and if so counts it as gone. That is only when a process that waits for it
   * would still have fewer bots afterwards than this one had, so no bot moves back and forth.
   */
  handsOver(bot: object, { waiting, lowestWaitingLoad }: Lease, now: number): boolean {
    if (lowestWaitingLoad === null || !this.#running.has(bot)) return false;
    // A bot that came back was not taken, as when the waiting process is dead. By twice the time, that one is forgotten.
    if (now - (this.#handedOverAt.get(bot) ?? -Infinity) < 2 * this.ttlMs) return false;
    // The waiting process has yet to report the bots it was just handed, and every other process may hand it as many.
    const unreported = waiting * [...this.#handedOverAt.values()].filter((at) => now - at < this.ttlMs).length;
    if (this.load <= lowestWaitingLoad + unreported + 1) return false;
    this.#handedOverAt.set(bot, now);
    this.stopped(bot);
    return true;
  }
}
