import { readFileSync } from 'node:fs';
import { decodeText } from '@kith/contracts';

export interface Chats {
  /** Each change of side, with the delay of the reply before it in that chat. */
  replies: { seconds: number; previous: number | null }[];
  /** Each further bubble from the same side. */
  bubbles: { seconds: number; characters: number }[];
}

export const REPLIES_UP_TO = 3600;
export const BUBBLES_UP_TO = 300;

export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

export function readData(path: string | undefined, usage: string): string {
  if (!path) fail(`Usage: ${usage}`);
  try {
    return decodeText(readFileSync(path)) ?? fail(`${path} is not UTF-8 or UTF-16.`);
  } catch (error) {
    return fail(`Cannot read ${path}: ${(error as NodeJS.ErrnoException).code}.`);
  }
}

/** Reads a CSV with one row a message, in order: `chat`, `side`, `seconds` since the chat began, and `chars`. */
export function readChats(path: string | undefined, command: string): Chats {
  const lines = readData(path, `npm run ${command} -- FILE.csv`)
    .split(/[\r\n]+/)
    .filter((line) => /\w/.test(line));
  const [header = [], ...rows] = lines.map((line) =>
    line.split(/[,;\t]/).map((cell) => cell.replaceAll('"', '').trim().toLowerCase()),
  );
  const columns = ['chat', 'side', 'seconds', 'chars'].map((name) =>
    header.includes(name) ? header.indexOf(name) : fail(`${path} has no column "${name}".`),
  );
  const chats: Chats = { replies: [], bubbles: [] };
  const last = new Map<string | undefined, { side: string | undefined; at: number; reply: number | null }>();
  for (const [index, row] of rows.entries()) {
    const [chat, side, time, length] = columns.map((column) => row[column]);
    const [at, characters] = [Number(time || Number.NaN), Number(length || Number.NaN)];
    if (Number.isNaN(at + characters) || row.length !== header.length)
      fail(`${path}: row ${index + 2} does not have a number for seconds and for chars.`);
    const before = last.get(chat);
    const seconds = at - (before?.at ?? at);
    const isReply = before !== undefined && before.side !== side;
    if (isReply) chats.replies.push({ seconds, previous: before.reply });
    else if (before) chats.bubbles.push({ seconds, characters });
    last.set(chat, { side, at, reply: isReply ? seconds : (before?.reply ?? null) });
  }
  return chats.replies.length > 0 && chats.bubbles.length > 0 ? chats : fail(`${path} has too few messages.`);
}

/** The Kolmogorov-Smirnov distance of two samples. */
export function distance(first: number[], second: number[]): number {
  const steps = [
    ...first.map((value) => [value, 1 / first.length]),
    ...second.map((value) => [value, -1 / second.length]),
  ] as [number, number][];
  steps.sort(([a], [b]) => a - b);
  let gap = 0;
  return steps.reduce((widest, [value, step], index) => {
    gap += step;
    return value === steps[index + 1]?.[0] ? widest : Math.max(widest, Math.abs(gap));
  }, 0);
}
