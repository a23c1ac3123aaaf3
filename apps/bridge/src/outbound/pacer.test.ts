import { expect, onTestFinished, test, vi } from 'vitest';
import { Pacer } from './pacer.ts';

// Fake timers do not reach this module by themselves.
vi.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));

/** Gives the time at which each of these writes runs, if all are asked for at once. */
async function timesOf(addresses) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const pacer = new Pacer({ directGapMs: 1000, groupGapMs: 3000, botGapMs: 35 }, new AbortController().signal);
  const start = performance.now();
  const times = addresses.map((address) => pacer.run(address, async () => performance.now() - start));
  await vi.runAllTimersAsync();
  return Promise.all(times);
}

const shortestGap = (times) =>
  Math.min(...times.toSorted((a, b) => a - b).map((time, at, sorted) => time - (sorted[at - 1] ?? -Infinity)));

test.each([
  [1, 5],
  [40, 1],
  [100, 3],
])('%i users with %i bubbles each get them within the gaps', async (users, bubbles) => {
  const all = Array.from({ length: users * bubbles }, (_, at) => ({ kind: 'direct', userId: String(at % users) }));
  const times = await timesOf(all);
  expect(shortestGap(times)).toBeGreaterThanOrEqual(35);
  for (let user = 0; user < users; user++)
    expect(shortestGap(times.filter((_, at) => at % users === user))).toBeGreaterThanOrEqual(1000);
});

test('a group shares its gap with its threads, and with no other group', async () => {
  const group = { kind: 'group', channelId: 'a' };
  expect(await timesOf([group, { ...group, threadId: 't' }, { ...group, channelId: 'b' }])).toEqual([0, 3000, 35]);
});
