import { expect, onTestFinished, test, vi } from 'vitest';
import { Pacer } from './pacer.ts';

/** How many background steps one slot starts in ten seconds, if each step keeps the process busy for `costMs`. */
function backgroundSteps(costMs, chatting, share = 1 / 8) {
  const time = { now: 0, busy: 0 };
  const pacer = new Pacer(share, { now: () => time.now, busy: () => time.busy });
  const run = (lane) => {
    const wait = pacer.waitFor(lane);
    time.now += wait + costMs;
    time.busy += costMs;
    return wait;
  };
  let steps = 0;
  for (let liveAt = 0; time.now < 12_000; run('background')) {
    if (chatting && time.now >= liveAt) {
      expect(run('live')).toBe(0);
      liveAt = time.now + 1000;
    }
    if (time.now >= 2000) steps++;
  }
  return steps;
}

test('background steps get all the time while nobody chats, and an eighth while someone does', () => {
  expect(backgroundSteps(2, false)).toBe(5000);
  for (const costMs of [0.5, 2, 10]) expect((backgroundSteps(costMs, true) * costMs) / 10_000).toBeCloseTo(1 / 8, 1);
});

test('a whole share turns pacing off', () => {
  expect(backgroundSteps(2, true, 1)).toBeGreaterThan(4980);
});

test('costly steps still get on', () => {
  expect(backgroundSteps(100, true)).toBeGreaterThanOrEqual(75);
});

/** Starts a live step and then a background one, under a clock that stands still. */
async function overlapping(share) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const pacer = new Pacer(share, { now: () => 0, busy: () => 0 });
  const steps = { endLive: () => {}, background: vi.fn(async () => {}) };
  pacer.run('live', () => new Promise((resolve) => (steps.endLive = resolve)));
  pacer.run('background', steps.background);
  await vi.advanceTimersByTimeAsync(0);
  return steps;
}

test('a background step starts when the live step under way has ended', async () => {
  const { endLive, background } = await overlapping(1 / 8);
  expect(background).not.toHaveBeenCalled();
  endLive();
  await vi.advanceTimersByTimeAsync(0);
  expect(background).toHaveBeenCalledOnce();
});

test('a background step does not wait out a live step that is long', async () => {
  const { background } = await overlapping(1 / 8);
  await vi.advanceTimersByTimeAsync(30);
  expect(background).toHaveBeenCalledOnce();
});

test('with a whole share, a background step gives way to none', async () => {
  expect((await overlapping(1)).background).toHaveBeenCalledOnce();
});
