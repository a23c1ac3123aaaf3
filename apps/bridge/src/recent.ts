const MOST_ENTRIES = 10_000;

/** Remembers values for a time. When it is full, the oldest goes. */
export class Recent<Value> {
  readonly #entries = new Map<string, { value: Value; until: number }>();

  constructor(private readonly keepMs: number) {}

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.until > performance.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): Value {
    const now = performance.now();
    this.#entries.delete(key);
    for (const [oldest, { until }] of this.#entries) {
      if (until > now && this.#entries.size < MOST_ENTRIES) break;
      this.#entries.delete(oldest);
    }
    this.#entries.set(key, { value, until: now + this.keepMs });
    return value;
  }
}
