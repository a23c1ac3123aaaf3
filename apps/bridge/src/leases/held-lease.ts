import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Claim } from './claim.ts';
import type { Lease } from './lease.ts';

/** A process stops acting after this share of the lease's time. The rest allows for clocks that differ. */
const TRUSTED = 0.9;
const RETRY_MS = 250;

/** A lease from the answer that granted it until it is lost or ended. It renews itself, and never comes back once lost. */
export class HeldLease implements Lease {
  readonly #lost = new AbortController();
  /** It aborts once this process may no longer act. Its reason is an error that says why. */
  readonly signal = this.#lost.signal;
  #askedAt = 0;
  #failure: string | undefined;
  #renewing: Promise<void> | undefined;
  #timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly claim: Claim,
    granted: Answer,
    private readonly onRenewed: (answer: Answer) => void,
  ) {
    this.#extend(granted);
  }

  get #age(): number {
    return performance.now() - this.#askedAt;
  }

  #extend({ askedAt }: Answer): void {
    const { ttlMs } = this.claim;
    this.#askedAt = askedAt;
    this.#failure = undefined;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers = [
      setTimeout(() => this.#renew(), Math.max(0, ttlMs / 3 - this.#age)),
      setTimeout(() => this.#expire(), Math.max(0, ttlMs * TRUSTED - this.#age)),
    ];
  }

  #lose(why: string): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#lost.abort(new Error(why));
  }

  #expire(): void {
    this.#lose(
      `The lease was not renewed in time: ${this.#failure ?? 'Kith did not answer, or this process was paused'}`,
    );
  }

  /** Reads the clock, since a process that wakes from a pause may get here before its timers fire. */
  #isKept(): boolean {
    if (this.#age >= this.claim.ttlMs * TRUSTED) this.#expire();
    return !this.signal.aborted;
  }

  async #askUntilAnswered(): Promise<void> {
    while (this.#isKept()) {
      const answer = await this.claim.ask(this.signal).catch((error: Error) => {
        this.#failure = error.message;
        return sleep(RETRY_MS, undefined, { signal: this.signal }).catch(() => undefined);
      });
      if (!answer || !this.#isKept()) continue;
      if (!answer.held) return this.#lose('Another process has the lease');
      this.#extend(answer);
      return this.onRenewed(answer);
    }
  }

  /** Renews the lease, or loses it. Callers share a request that is under way. */
  #renew(): Promise<void> {
    this.#renewing ??= this.#askUntilAnswered().finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  /** Resolves only with half of the lease's time left, so that the write that follows has time to arrive. */
  async confirm(): Promise<void> {
    do {
      await this.#renew();
      this.signal.throwIfAborted();
    } while (this.#age > this.claim.ttlMs / 2);
  }

  /** Stops renewing. A renewal that is under way gets a moment, or it could take the lease again after its release. */
  async end(): Promise<void> {
    if (this.#renewing) await Promise.race([this.#renewing, sleep(this.claim.ttlMs / 10, undefined, { ref: false })]);
    this.#lose('The bot has stopped');
  }
}
