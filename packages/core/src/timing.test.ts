import { HOUR, MINUTE, SECOND } from '@kith/contracts';
import { seededRandom } from '@kith/testkit';
import { expect, test } from 'vitest';
import { replyDelayMs, typingDelayMs } from './timing.ts';

function sample(draw) {
  const random = seededRandom(7);
  const sorted = Array.from({ length: 4000 }, () => draw(random)).sort((a, b) => a - b);
  return { least: sorted[0], median: sorted[2000], ninetieth: sorted[3600], most: sorted.at(-1) };
}

const replies = (moment) => sample((random) => replyDelayMs({ pace: 'human', mode: 'online', ...moment }, random));
const typing = (text, tempo) => sample((random) => typingDelayMs(text, { pace: 'human', ...tempo }, random));

test('human replies are heavy-tailed, and capped at an hour while online', () => {
  const { median, ninetieth, most } = replies();
  expect(ninetieth).toBeGreaterThan(5 * median);
  expect(most).toBeLessThanOrEqual(HOUR);
});

test('a quick exchange stays quick, and a quick persona is quicker', () => {
  expect(replies({ previousMs: 10 * SECOND }).median * 5).toBeLessThan(replies({ previousMs: HOUR }).median);
  expect(replies({ speed: 2 }).median * 1.5).toBeLessThan(replies().median);
});

test('a busy persona is late, unless it is still in the chat', () => {
  expect(replies({ mode: 'do_not_disturb' }).least).toBeGreaterThanOrEqual(5 * MINUTE);
  expect(replies({ mode: 'glance' }).most).toBeLessThanOrEqual(2 * MINUTE);
});

test('brisk stays within seconds, and instant has no delay', () => {
  expect(replies({ pace: 'brisk' }).most).toBeLessThanOrEqual(7 * SECOND);
  expect(replies({ pace: 'brisk', mode: 'do_not_disturb' }).most).toBeLessThanOrEqual(MINUTE);
  expect([replies({ pace: 'instant' }).most, typing('hello', { pace: 'instant' }).most]).toEqual([0, 0]);
});

test('typing grows with length and then levels off', () => {
  const [short, long, longer, longest] = [10, 100, 1000, 5000].map((length) => typing('x'.repeat(length)).median);
  expect(short * 3).toBeLessThan(long);
  expect(longest).toBe(longer);
});

test.each([0, 0.999_999_999])('the edge %d of the random source gives a delay in range', (edge) => {
  const delay = replyDelayMs({ pace: 'human', mode: 'online' }, () => edge);
  expect(delay >= 2 * SECOND && delay <= HOUR).toBe(true);
});
