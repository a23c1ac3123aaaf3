import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HeldLease } from './held-lease.ts';

const TTL = 9000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Holds a lease whose renewals the test answers. `freeze` moves the clock and runs no timer, as SIGSTOP does. */
function hold() {
  const asked = [];
  let frozenMs = 0;
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + frozenMs);
  function ask(signal) {
    const askedAt = performance.now();
    return new Promise((resolve, reject) => {
      asked.push((held) => resolve({ held, askedAt }));
      signal.addEventListener('abort', () => reject(signal.reason));
    });
  }
  const lease = new HeldLease({ ttlMs: TTL, ask }, { held: true, askedAt: performance.now() }, () => {});
  return { lease, asked, freeze: (ms) => (frozenMs += ms) };
}

test('a lease lasts from when its renewal was sent, not from the answer', async () => {
  const { lease, asked } = hold();
  await vi.advanceTimersByTimeAsync(TTL / 3 + 4000);
  asked[0](true);
  await vi.advanceTimersByTimeAsync(0.9 * TTL - 4001);
  expect(lease.signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect(lease.signal.aborted).toBe(true);
});

test('writes share a renewal, and none is allowed once another process has the lease', async () => {
  const { lease, asked } = hold();
  const writes = Promise.all([lease.confirm(), lease.confirm()]);
  asked[0](true);
  await writes;
  const refused = lease.confirm();
  asked[1](false);
  await expect(refused).rejects.toThrow('Another process');
  expect([asked.length, lease.signal.aborted]).toEqual([2, true]);
});

test('a process that wakes from a pause does not write, nor take the lease again', async () => {
  const { lease, asked, freeze } = hold();
  freeze(TTL);
  await expect(lease.confirm()).rejects.toThrow('not renewed in time');
  expect(asked).toEqual([]);
});

test('a pause between a renewal and its answer stops the write', async () => {
  const { lease, asked, freeze } = hold();
  const write = lease.confirm();
  asked[0](true);
  freeze(TTL);
  await expect(write).rejects.toThrow('not renewed in time');
});

test('a write waits for a further renewal if the first was slow', async () => {
  const { lease, asked, freeze } = hold();
  const written = vi.fn();
  const write = lease.confirm().then(written);
  freeze(0.6 * TTL);
  asked[0](true);
  await vi.advanceTimersByTimeAsync(0);
  expect([asked.length, written.mock.calls.length]).toEqual([2, 0]);
  asked[1](true);
  await write;
});
