/** Runs the jobs of one key one after another, and those of different keys side by side. */
export class Queues {
  readonly #last = new Map<string, Promise<unknown>>();

  run<T>(key: string, job: () => Promise<T>): Promise<T> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(job);
    const forget = (): void => {
      if (this.#last.get(key) === last) this.#last.delete(key);
    };
    const last = result.then(forget, forget);
    this.#last.set(key, last);
    return result;
  }
}
