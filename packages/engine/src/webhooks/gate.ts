interface Line {
  running: number;
  waiting: (() => void)[];
  /**
   * How many requests may wait. A wait that times out sets it to 0, since more waiting would only delay other
   * endpoints, and each request that ends adds one. So a quick endpoint soon has its line back, and a slow one's stays
   * short.
   */
  mostWaiting: number;
}

const WAIT_MS = 500;

/** Caps one process's requests to each endpoint, so that a slow receiver cannot take every slot of the worker. */
export class Gate {
  readonly #lines = new Map<string, Line>();

  constructor(private readonly cap: number) {}

  /** Runs `work` once the endpoint has a free place. Gives undefined, and does not run it, if none is free soon. */
  async pass<T>(endpointId: string, work: () => Promise<T>): Promise<T | undefined> {
    return (await this.#enter(endpointId)) ? work().finally(() => this.#leave(endpointId)) : undefined;
  }

  async #enter(endpointId: string): Promise<boolean> {
    const line = this.#lines.get(endpointId) ?? { running: 0, waiting: [], mostWaiting: Infinity };
    this.#lines.set(endpointId, line);
    if (line.running < this.cap) {
      line.running += 1;
      return true;
    }
    if (line.waiting.length >= line.mostWaiting) return false;
    return new Promise((resolve) => {
      const admit = (): void => {
        clearTimeout(timer);
        resolve(true);
      };
      const timer = setTimeout(() => {
        line.waiting.splice(line.waiting.indexOf(admit), 1);
        line.mostWaiting = 0;
        resolve(false);
      }, WAIT_MS);
      line.waiting.push(admit);
    });
  }

  #leave(endpointId: string): void {
    const line = this.#lines.get(endpointId) as Line;
    line.mostWaiting += 1;
    const next = line.waiting.shift();
    if (next) next();
    else line.running -= 1;
    if (line.running === 0) this.#lines.delete(endpointId);
  }
}
