import { type Instant, SECOND } from '@kith/contracts';
import type { ModelError } from './errors.ts';

const FAILURES_TO_OPEN = 5;
const OPEN_FOR = 10 * SECOND;

/** Keeps a process from calling a model that is down, or that asked for a pause. It lets one trial through at a time. */
export class Breaker {
  #failures = 0;
  #openUntil: Instant = 0;
  #cause: ModelError | undefined;

  /** Null if a call may go ahead; otherwise the last failure, and the time left. */
  refusal(now: Instant): { cause: ModelError; waitMs: number } | null {
    if (this.#cause && now < this.#openUntil) return { cause: this.#cause, waitMs: this.#openUntil - now };
    if (this.#failures >= FAILURES_TO_OPEN) this.#openUntil = now + OPEN_FOR;
    return null;
  }

  /** The model answered, well or badly. */
  answered(): void {
    if (this.#failures >= FAILURES_TO_OPEN) this.#openUntil = 0;
    this.#failures = 0;
  }

  failed(cause: ModelError, now: Instant): void {
    this.#failures += 1;
    this.#cause = cause;
    // One answer with a wild Retry-After holds its own turn, not every turn of the process.
    const pause = Math.max(
      Math.min(cause.retryAfterMs ?? 0, 60 * SECOND),
      this.#failures >= FAILURES_TO_OPEN ? OPEN_FOR : 0,
    );
    this.#openUntil = Math.max(this.#openUntil, now + pause);
  }
}
