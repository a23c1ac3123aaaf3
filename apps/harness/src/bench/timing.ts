// Compares the `human` pace with real chats.
import { replyDelayMs, typingDelayMs } from '@kith/core';
import { seededRandom } from '@kith/testkit';
import { BUBBLES_UP_TO, distance, REPLIES_UP_TO, readChats } from './chats.ts';
import { quantile } from './quantile.ts';

const DRAWS = 20;
const TARGET = 0.1;

const chats = readChats(process.argv[2], 'bench:timing');
const random = seededRandom(1);
const replies = chats.replies.filter(({ seconds }) => seconds <= REPLIES_UP_TO);
const bubbles = chats.bubbles.filter(({ seconds }) => seconds <= BUBBLES_UP_TO);

function compare<Row extends { seconds: number }>(
  name: string,
  rows: Row[],
  upTo: number,
  drawMs: (row: Row) => number,
): void {
  const real = rows.map(({ seconds }) => seconds);
  const drawn = rows
    .flatMap((row) => Array.from({ length: DRAWS }, () => drawMs(row) / 1000))
    .filter((seconds) => seconds <= upTo);
  const gap = distance(real, drawn);
  console.log(
    `${name}: KS ${gap.toFixed(3)} over ${real.length}; median ${quantile(real, 0.5)} s real, ${quantile(drawn, 0.5).toFixed(0)} s drawn`,
  );
  if (gap > TARGET) process.exitCode = 1;
}

const online = { pace: 'human', mode: 'online' } as const;
compare('Reply delays up to an hour', replies, REPLIES_UP_TO, () => replyDelayMs(online, random));
compare('The same, each after its real previous delay', replies, REPLIES_UP_TO, ({ previous }) =>
  replyDelayMs({ ...online, previousMs: previous && previous * 1000 }, random),
);
compare('Gaps between bubbles up to five minutes', bubbles, BUBBLES_UP_TO, ({ characters }) =>
  typingDelayMs('x'.repeat(characters), online, random),
);
