import { KithError } from '@kith/contracts';

/** The calls under way on a persona or a store, so that closing it can wait for them. */
export class Calls {
  readonly #lines = new Map<unknown, Promise<unknown>>();
  readonly #what: string;
  #closed = false;

  constructor(what: string) {
    this.#what = what;
  }

  /** Calls in the same `line` run one after another, in the order they were made. */
  run<T>(work: () => Promise<T>, line: unknown = Symbol()): Promise<T> {
    if (this.#closed) return Promise.reject(new KithError('unavailable', `The ${this.#what} is closed.`));
    const result = (this.#lines.get(line) ?? Promise.resolve()).then(work);
    const leave = (): void => void (this.#lines.get(line) === ended && this.#lines.delete(line));
    const ended = result.then(leave, leave);
    this.#lines.set(line, ended);
    return result;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#lines.values());
  }
}
