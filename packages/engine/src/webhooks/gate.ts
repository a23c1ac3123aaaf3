interface Lane {
  running: number;
  waiting: (() => void)[];
  /** A wait for a place ran out, so more waiting would only hold up other endpoints. */
  stuck: boolean;
}

const WAIT_MS = 500;

/** Caps one process's requests to each endpoint, so that a slow receiver cannot take every slot of the worker. */
export class Gate {
  readonly #lanes = new Map<string, Lane>();

  constructor(private readonly cap: number) {}

  /** Undefined if there is no place soon. */
  async pass<T>(endpointId: string, work: () => Promise<T>): Promise<T | undefined> {
    return (await this.#enter(endpointId)) ? work().finally(() => this.#leave(endpointId)) : undefined;
  }

  async #enter(endpointId: string): Promise<boolean> {
    const lane = this.#lanes.get(endpointId) ?? { running: 0, waiting: [], stuck: false };
    this.#lanes.set(endpointId, lane);
    if (lane.running < this.cap) {
      lane.running += 1;
      return true;
    }
    if (lane.stuck) return false;
    return new Promise((resolve) => {
      const admit = (): void => {
        clearTimeout(timer);
        resolve(true);
      };
      const timer = setTimeout(() => {
        lane.waiting.splice(lane.waiting.indexOf(admit), 1);
        lane.stuck = true;
        resolve(false);
      }, WAIT_MS);
      lane.waiting.push(admit);
    });
  }

  #leave(endpointId: string): void {
    const lane = this.#lanes.get(endpointId) as Lane;
    const next = lane.waiting.shift();
    if (next) next();
    else lane.running -= 1;
    if (lane.running === 0) this.#lanes.delete(endpointId);
  }
}
