/** Runs the work of each key in order, and that of different keys concurrently. An idle key takes no memory. */
export class KeyedQueue {
  readonly #tails = new Map<string, Promise<void>>();

  /** Runs `work` once the key's earlier work has settled, whether or not that failed. */
  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = this.settled(key).then(work);
    const forget = (): void => void (this.#tails.get(key) === tail && this.#tails.delete(key));
    const tail: Promise<void> = result.then(forget, forget);
    this.#tails.set(key, tail);
    return result;
  }

  /** Resolves once the work that the key has now has settled. */
  settled(key: string): Promise<void> {
    return this.#tails.get(key) ?? Promise.resolve();
  }
}
