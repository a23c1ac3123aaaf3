// Fits the figures of `HUMAN` in packages/core/src/timing.ts. docs/life.md has the method.

import { HUMAN, typingDelayMs } from '@kith/core';
import { seededRandom } from '@kith/testkit';
import { BUBBLES_UP_TO, distance, REPLIES_UP_TO, readChats } from './chats.ts';
import { quantile } from './quantile.ts';

const chats = readChats(process.argv[2], 'fit:timing');
const log = (seconds: number): number => Math.log(Math.max(1, seconds));
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const grid = (from: number, to: number, step: number): number[] =>
  Array.from({ length: Math.round((to - from) / step) + 1 }, (_, index) => Number((from + index * step).toFixed(3)));

function best<T>(candidates: T[], loss: (candidate: T) => number): T {
  return candidates
    .map((candidate) => ({ candidate, loss: loss(candidate) }))
    .reduce((a, b) => (b.loss < a.loss ? b : a)).candidate;
}

/** Draws from the reply delays of all ten REALTALK chats: 0.81 LogN(4.51, 1.79) + 0.19 LogN(8.32, 1.74) in seconds. */
function prior(count: number): number[] {
  const random = seededRandom(1);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, () =>
    Math.exp(random() < 0.81 ? 4.51 + 1.79 * normal() : 8.32 + 1.74 * normal()),
  );
}

/** Maximum likelihood for a log-logistic that is cut off at an hour. People differ much, so the prior weighs twice the file. */
function fitReplies(): { scale: number; spread: number; median: number } {
  const delays = [...chats.replies.map(({ seconds }) => seconds), ...prior(2 * chats.replies.length)].filter(
    (seconds) => seconds <= REPLIES_UP_TO,
  );
  const logs = delays.map(log);
  const fitted = best(
    grid(50, 400, 5).flatMap((scale) => grid(0.7, 1.6, 0.05).map((spread) => ({ scale, spread }))),
    ({ scale, spread }) => {
      const z = (value: number): number => (value - Math.log(scale)) / spread;
      const density = mean(logs.map((value) => -z(value) - 2 * Math.log1p(Math.exp(-z(value))))) - Math.log(spread);
      return -density - Math.log1p(Math.exp(-z(log(REPLIES_UP_TO))));
    },
  );
  return { ...fitted, median: Math.round(quantile(delays, 0.5)) };
}

function fitMomentum(): number {
  const pairs = chats.replies.flatMap(({ seconds, previous }) =>
    previous !== null && Math.max(seconds, previous) <= REPLIES_UP_TO ? { x: log(previous), y: log(seconds) } : [],
  );
  const [meanX, meanY] = [mean(pairs.map(({ x }) => x)), mean(pairs.map(({ y }) => y))];
  const moment = (of: (x: number, y: number) => number): number =>
    mean(pairs.map(({ x, y }) => of(x - meanX, y - meanY)));
  return Number((moment((x, y) => x * y) / Math.sqrt(moment((x) => x * x) * moment((_, y) => y * y))).toFixed(2));
}

/** The line is a median regression on the logarithm. The spread and the pause then bring the whole distribution closest. */
function fitTyping(): object {
  const bubbles = chats.bubbles.filter(({ seconds, characters }) => seconds <= BUBBLES_UP_TO && characters > 0);
  const lines = grid(1, 4, 0.25).flatMap((start) =>
    grid(0.15, 0.3, 0.01).flatMap((perCharacter) => grid(30, 70, 5).map((most) => ({ start, perCharacter, most }))),
  );
  const error = ({ start, perCharacter, most }: (typeof lines)[number]): number =>
    mean(
      bubbles.map(({ seconds, characters }) =>
        Math.abs(log(seconds) - Math.log(Math.min(most, start + perCharacter * characters))),
      ),
    );
  const line = best(lines, error);
  const all = chats.bubbles.filter(({ seconds }) => seconds <= BUBBLES_UP_TO);
  const shapes = grid(0.15, 0.35, 0.05).flatMap((spread) =>
    grid(0, 0.3, 0.05).flatMap((share) =>
      grid(10, 50, 10).map((seconds) => ({ typing: { ...line, spread }, pause: { share, seconds } })),
    ),
  );
  return best(shapes, (shape) => {
    const random = seededRandom(1);
    const drawn = [...all, ...all].map(({ characters }) =>
      Math.round(typingDelayMs('x'.repeat(characters), { pace: 'human' }, random, { ...HUMAN, ...shape }) / 1000),
    );
    return distance(
      all.map(({ seconds }) => seconds),
      drawn,
    );
  });
}

const { median, ...reply } = fitReplies();
console.log({
  reply: { ...reply, most: REPLIES_UP_TO },
  momentum: { strength: fitMomentum(), median },
  ...fitTyping(),
});
