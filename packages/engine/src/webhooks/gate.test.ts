import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Gate } from './gate.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const takes = (ms) => () => new Promise((resolve) => setTimeout(resolve, ms, 'sent'));

/** Offers `burst` requests of `requestMs` every `everyMs` for ten seconds. Gives how many were turned away, and the longest line. */
async function steadyLoad(gate, { burst, everyMs, requestMs }) {
  const seen = { refused: 0, longestLine: 0 };
  let waiting = 0;
  for (let passed = 0; passed < 10_000; passed += everyMs) {
    for (let n = 0; n < burst; n++) {
      waiting += 1;
      const work = () => {
        waiting -= 1;
        return takes(requestMs)();
      };
      gate.pass('wh', work).then((sent) => {
        if (sent) return;
        waiting -= 1;
        seen.refused += 1;
      });
    }
    await vi.advanceTimersByTimeAsync(0);
    seen.longestLine = Math.max(seen.longestLine, waiting);
    await vi.advanceTimersByTimeAsync(everyMs);
  }
  return seen;
}

test.each([
  ['a quick endpoint', 4, { burst: 12, everyMs: 200, requestMs: 20 }],
  ['one whose requests outlast the longest wait', 16, { burst: 1, everyMs: 50, requestMs: 700 }],
])('%s recovers from a hiccup, though it is never idle', async (_, cap, load) => {
  const gate = new Gate(cap);
  gate.pass('wh', takes(1_000_000));
  const hiccup = Array.from({ length: cap }, () => gate.pass('wh', takes(2000)));
  await vi.advanceTimersByTimeAsync(2000);
  expect(await hiccup.at(-1)).toBeUndefined();

  await steadyLoad(gate, load);
  const overflow = [1, 2, 3].map(() => gate.pass('wh', takes(load.requestMs)));
  expect((await steadyLoad(gate, load)).refused).toBe(0);
  expect(await Promise.all(overflow)).toEqual(['sent', 'sent', 'sent']);
});

test.each([
  ['hangs', 1_000_000, 0],
  ['stays too slow for its load', 2000, 4],
])('an endpoint that %s keeps few jobs waiting, and holds up no other', async (_, requestMs, most) => {
  const gate = new Gate(4);
  gate.pass('wh', takes(1_000_000));
  const load = { burst: 10, everyMs: 100, requestMs };
  await steadyLoad(gate, load);
  expect((await steadyLoad(gate, load)).longestLine).toBeLessThanOrEqual(most);
  expect(await gate.pass('other', async () => 'sent')).toBe('sent');
});
