import { type Instant, SECOND } from '@kith/contracts';
import { ModelError } from './errors.ts';

const FAILURES_TO_OPEN = 5;
const OPEN_FOR = 10 * SECOND;

/** Keeps a process from calling a model that is down, or that asked for a pause. It lets one trial through at a time. */
export class Breaker {
  #failures = 0;
  #openUntil: Instant = 0;
  #trying = false;
  #cause: ModelError | undefined;

  /** Throws the last failure again while no call may go ahead. */
  check(now: Instant): void {
    if (!this.#cause || (now >= this.#openUntil && !this.#trying)) return;
    throw new ModelError(this.#cause.code, this.#cause.message, { retryAfterMs: Math.max(0, this.#openUntil - now) });
  }

  async run<T>(now: () => Instant, call: () => Promise<T>): Promise<T> {
    this.check(now());
    const trial = this.#failures >= FAILURES_TO_OPEN;
    this.#trying ||= trial;
    try {
      const result = await call();
      this.#failures = 0;
      return result;
    } catch (error) {
      if (error instanceof ModelError && error.retryable) this.#failed(error, now());
      else if (error instanceof ModelError) this.#failures = 0;
      throw error;
    } finally {
      if (trial) this.#trying = false;
    }
  }

  #failed(cause: ModelError, now: Instant): void {
    // A timeout costs a whole minute, so two are enough.
    this.#failures += cause.code === 'model_timeout' ? FAILURES_TO_OPEN / 2 : 1;
    this.#cause = cause;
    // One answer with a wild Retry-After delays its own turn, not every turn of the process.
    const pause = Math.max(
      Math.min(cause.retryAfterMs ?? 0, 60 * SECOND),
      this.#failures >= FAILURES_TO_OPEN ? OPEN_FOR : 0,
    );
    this.#openUntil = Math.max(this.#openUntil, now + pause);
  }
}
