import { addDays, localTime, sentencesOf } from '@kith/core';
import { clipped } from '../quoting.ts';
import type { Line } from '../scene.ts';

const STATES = /^(?:i|i'm|i’m|i've|i’ve|my|we)\b[^?]{6,}$/i;

/** Each sentence in which the user states something in the first person is kept as a quote. Nothing is ever superseded. */
export function offlineExtraction({
  messages,
  timezone,
  summary,
}: {
  messages: (Line & { id: string })[];
  timezone: string;
  summary: string | null;
}): object {
  const facts = messages.flatMap(({ id, author, text, at }) =>
    sentencesOf(author === 'user' ? text : '')
      .filter((sentence) => STATES.test(sentence))
      .map((sentence) => ({
        text: `The user said: ${clipped(sentence, 300)}`,
        sources: [id],
        eventDate: /\btomorrow\b/i.test(sentence) ? addDays(localTime(at, timezone).date, 1) : null,
      })),
  );
  const date = localTime(messages.at(-1)?.at ?? 0, timezone).date;
  return {
    facts,
    summary: [...(summary?.split('\n').slice(-9) ?? []), `Until ${date}: ${messages.length} messages.`].join('\n'),
  };
}
