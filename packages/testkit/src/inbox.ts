/** Only reached when a test is failing. It lies below the runner's own limit, so that the message is this one. */
const PATIENCE_MS = 300_000;

/** Things that have arrived, and a way to wait for more with no polling. */
export class Inbox<T> {
  readonly items: T[] = [];
  readonly #watchers = new Set<() => void>();

  add(item: T): void {
    this.items.push(item);
    for (const watcher of this.#watchers) watcher();
  }

  /** Resolves to the first truthy result of `look`, which runs now and after each arrival. */
  until<R>(look: (items: T[]) => R, patienceMs = PATIENCE_MS): Promise<NonNullable<R>> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#watchers.delete(check);
        reject(
          new Error(
            `Gave up waiting for ${look}. The last arrivals: ${JSON.stringify(this.items.slice(-8)).slice(-4000)}`,
          ),
        );
      }, patienceMs).unref();
      const check = (): void => {
        const result = look(this.items);
        if (!result) return;
        clearTimeout(timer);
        this.#watchers.delete(check);
        resolve(result);
      };
      this.#watchers.add(check);
      check();
    });
  }

  find(matches: (item: T) => unknown, patienceMs?: number): Promise<NonNullable<T>> {
    return this.until((items) => items.find(matches), patienceMs);
  }
}

/** A promise that the test settles, to hold a model call or a webhook in flight. */
export function latch(): { opened: Promise<void>; open(): void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
