import { afterEach, expect, test, vi } from 'vitest';
import { DatabaseClock } from './clock.ts';

afterEach(() => void vi.useRealTimers());

test('the clock follows a skew and its correction, and a slow answer does not move it', async () => {
  vi.useFakeTimers({ now: 1_000_000 });
  let [aheadMs, answerMs] = [0, 2];
  async function query<Row>(): Promise<Row[]> {
    const now = Date.now() - aheadMs;
    vi.advanceTimersByTime(answerMs);
    return [{ now } as Row];
  }
  const clock = new DatabaseClock({ query });
  for ([aheadMs, answerMs] of [
    [0, 30_000],
    [20_000, 2],
    [20_000, 30_000],
    [-5000, 2],
    [0, 2],
  ] as const) {
    await clock.measure();
    expect(Math.abs(clock.now() - (Date.now() - aheadMs))).toBeLessThanOrEqual(3);
  }
});
