import { SECOND } from '@kith/contracts';
import { pause } from '../retries.ts';

/** An arrival that has to wait for its user's rate limit. */
export interface Held {
  /** The message that it is or names. Arrivals about one message keep their order. */
  messageId: string | undefined;
  /** Whether it has words, which pass the limit if they signal a crisis. */
  hasWords: boolean;
  /** Whether Kith has refused it at least once, and so has looked for a crisis in it. */
  tried: boolean;
  /** Set once the platform cannot keep it any longer. */
  mustGiveWay: boolean;
  /** Tries it, and gives the seconds to wait if the limit refuses it. */
  attempt(): Promise<number | undefined>;
  giveWay(): Promise<void>;
}

/** A backlog that grows past this is settled without replies, so that one user cannot fill the memory. */
const MAX_HELD = 1000;

/** The limit is tried again at least this often, since an operator may have lifted it. */
const LONGEST_WAIT = 5 * SECOND;

/** The arrivals of one user in one chat that wait for the rate limit, in order. */
export class Backlog {
  readonly #held: Held[] = [];
  #wake = (): void => {};

  constructor(private readonly signal: AbortSignal) {}

  add(held: Held): void {
    if (this.#held.push(held) > MAX_HELD && !this.#held[0]?.mustGiveWay)
      for (const each of this.#held) each.mustGiveWay = true;
    this.wake();
  }

  has(messageId: string): boolean {
    return this.#held.some((held) => held.messageId === messageId);
  }

  wake(): void {
    this.#wake();
  }

  /** Settles every arrival, those that are added meanwhile too, and then calls `onEmpty` in the same tick. */
  async drain(onEmpty: () => void): Promise<void> {
    const wake = (): void => this.wake();
    this.signal.addEventListener('abort', wake);
    try {
      for (let first = this.#held[0]; first; first = this.#held[0]) await this.#advance(first);
    } finally {
      this.signal.removeEventListener('abort', wake);
      onEmpty();
    }
  }

  async #advance(first: Held): Promise<void> {
    this.signal.throwIfAborted();
    const woken = new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    const askedAt = performance.now();
    const seconds = await first.attempt();
    if (seconds !== undefined && !first.mustGiveWay) {
      // Kith rounds the wait up to whole seconds, so the limit holds for certain only until a second before its end.
      await this.#letCrisesPass(askedAt + (seconds - 1.5) * SECOND);
      await pause(Math.min(LONGEST_WAIT, Math.max(1, seconds) * SECOND), woken);
      return;
    }
    if (seconds !== undefined) await first.giveWay();
    this.#held.shift();
  }

  /** Tries each later arrival once while the limit is sure to hold. Only a crisis passes then, so the rest keep their order. */
  async #letCrisesPass(until: number): Promise<void> {
    const earlier = new Set<string | undefined>();
    for (const held of [...this.#held]) {
      if (performance.now() >= until) return;
      const mayPass = held.hasWords && !held.tried && !earlier.has(held.messageId);
      if (mayPass && (await held.attempt()) === undefined) this.#held.splice(this.#held.indexOf(held), 1);
      else earlier.add(held.messageId);
    }
  }
}
