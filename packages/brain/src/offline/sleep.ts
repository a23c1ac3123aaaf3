import { addDays, localTime, sentencesOf } from '@kith/core';
import type { Labels } from '../labels.ts';
import { clipped } from '../quoting.ts';
import type { Line } from '../scene.ts';

const STATES = /^(?:i|i'm|i’m|i've|i’ve|my|we)\b[^?]{6,}$/i;

/** A capitalized word inside a sentence is taken for a name. */
const NAME = /(?<=[\p{L},] )\p{Lu}\p{Ll}+/gu;
/** Matches "my sister Lena", "my best friend is called Tom" and "my cat's name is Miso". */
const INTRODUCTION =
  /\b([Mm]y (?:(?:best|big|little|older|younger) )?\p{Ll}+)(?:,|['’]s name is| is(?: called| named)?)? (\p{Lu}\p{Ll}+)/u;

function namesIn(sentence: string): { topics: string[]; alias: string | null } {
  const [, alias, name] = INTRODUCTION.exec(sentence) ?? [];
  const topics = [...new Set([...(name ? [name] : []), ...(sentence.match(NAME) ?? [])])].slice(0, 3);
  return { topics, alias: alias && alias.toLowerCase() !== 'my name' ? alias.toLowerCase() : null };
}

/** Each sentence in which the user states something in the first person is kept as a quote. Nothing is ever superseded. */
export function offlineExtraction({
  messages,
  timezone,
  summary,
  labels,
}: {
  messages: (Line & { id: string })[];
  timezone: string;
  summary: string | null;
  labels?: Labels;
}): object {
  const facts = messages.flatMap(({ id, author, text, at, ...speaker }) =>
    sentencesOf(author === 'user' ? text : '')
      .filter((sentence) => STATES.test(sentence))
      .map((sentence) => ({
        text: `${labels?.of(speaker) ?? 'The user'} said: ${clipped(sentence, 300)}`,
        who: labels?.of(speaker),
        sources: [id],
        ...namesIn(clipped(sentence, 300)),
        eventDate: /\btomorrow\b/i.test(sentence) ? addDays(localTime(at, timezone).date, 1) : null,
      })),
  );
  const date = localTime(messages.at(-1)?.at ?? 0, timezone).date;
  return {
    facts,
    summary: [...(summary?.split('\n').slice(-9) ?? []), `Until ${date}: ${messages.length} messages.`].join('\n'),
  };
}
