import type { DigestBrief } from '../digest.ts';
import { clipped, timeLabel } from '../quoting.ts';
import type { Line } from '../scene.ts';

const MOST_QUOTES = 12;

/** Counts the messages, and quotes the users' longest ones in the order in which they were written. */
export function offlineDigest({ speakers, timezone, soFar, messages }: DigestBrief): string {
  const nameOf = (line: Line): string => ('of' in speakers ? speakers.of(line) : speakers.user) ?? 'The user';
  const oneLine = (text: string): string => clipped(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), 200);
  const fresh = messages
    .filter(({ author, text }) => author === 'user' && text)
    .map((line) => `- ${timeLabel(line.at, timezone)}, ${oneLine(nameOf(line))}: "${oneLine(line.text)}"`);
  const quotes = [...(soFar?.text.split('\n').slice(1) ?? []), ...fresh];
  const longest = new Set(quotes.toSorted((a, b) => b.length - a.length).slice(0, MOST_QUOTES));
  const count = (soFar?.messages ?? 0) + messages.length;
  const head = `${count} ${count === 1 ? 'message was' : 'messages were'} written, among them:`;
  return [head, ...new Set(quotes.filter((quote) => longest.has(quote)))].join('\n');
}
