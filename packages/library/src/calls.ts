import { KithError } from '@kith/contracts';

/** Tracks the calls in flight on a persona or a store, so that closing it can wait for them. */
export class Calls {
  readonly #tails = new Map<unknown, Promise<unknown>>();
  readonly #what: string;
  #closed = false;

  constructor(what: string) {
    this.#what = what;
  }

  /**
   * Runs `work`, or rejects after `close`. Calls with the same `key` run one at a time, in the order they were made.
   */
  run<T>(work: () => Promise<T>, key: unknown = Symbol()): Promise<T> {
    if (this.#closed) return Promise.reject(new KithError('unavailable', `The ${this.#what} is closed.`));
    const result = (this.#tails.get(key) ?? Promise.resolve()).then(work);
    const leave = (): void => void (this.#tails.get(key) === ended && this.#tails.delete(key));
    const ended = result.then(leave, leave);
    this.#tails.set(key, ended);
    return result;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#tails.values());
  }
}
