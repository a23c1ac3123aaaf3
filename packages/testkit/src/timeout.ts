const TICKS = 20;

/**
 * Works like `AbortSignal.timeout`, but counts the time in ticks, so that a pause of this process takes only one. A busy
 * machine then misses no deadline that the code under test would have met.
 */
export function patientTimeout(ms: number): AbortSignal {
  const timeout = new AbortController();
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks < TICKS) return;
    clearInterval(timer);
    timeout.abort(new DOMException('The operation timed out.', 'TimeoutError'));
  }, ms / TICKS).unref();
  return timeout.signal;
}
