import type { ExtractedFact } from '@kith/brain';
import { addDays, instantAt, localTime } from '@kith/core';
import * as memory from '@kith/memory';
import type * as store from '@kith/store';
import type { Held } from '../conversation/hold.ts';
import { speakersOf } from './reach.ts';

/** What the model was shown, under the ids that it was shown. */
export interface Shown {
  messages: Map<string, store.MessageRow>;
  facts: Map<string, memory.Fact>;
  zone: string;
}

export interface Tally {
  added: number;
  merged: number;
  superseded: number;
  rejected: number;
}

const DAYS_OFF: Record<string, number> = { yesterday: -1, today: 0, tonight: 0, tomorrow: 1 };

/** Puts dates in place of the words that a model was told not to use. */
function dated({ text, eventDate }: ExtractedFact, saidOn: string): { text: string; eventDate: string | null } {
  let event = eventDate;
  const plain = text
    .trim()
    .slice(0, 1000)
    .toWellFormed()
    .replace(/\b(?:the day after tomorrow|yesterday|today|tonight|tomorrow)\b/gi, (word) => {
      const date = addDays(saidOn, DAYS_OFF[word.toLowerCase()] ?? 2);
      if (date > saidOn) event ??= date;
      return `on ${date}`;
    });
  const ahead = event !== null && event >= saidOn && event < '9' ? event : null;
  return { text: ahead && !plain.includes(ahead) ? `${plain} (${ahead})` : plain, eventDate: ahead };
}

/** A fact must cite a message of the side that it is about, so that a persona's guess never becomes the user's fact. */
function sourcesOf({ sources, about }: ExtractedFact, shown: Shown): store.MessageRow[] {
  const cited = [...new Set(sources)].flatMap((id) => shown.messages.get(id) ?? shown.messages.get(`m${id}`) ?? []);
  return cited.some(({ author }) => author === about) ? cited.sort((a, b) => a.at - b.at) : [];
}

/** Checks a model's facts and writes those that stand. The caller holds the conversation. */
export async function consolidate(held: Held, extracted: ExtractedFact[], shown: Shown): Promise<Tally> {
  const { tx, conversation, persona, now } = held;
  const { names, locale } = speakersOf(held);
  const wasForgotten = await memory.loadForgotten(tx, conversation.id, { names, locale });
  // Read again under the lock: one may have been replaced since the model saw it.
  const shownIds = [...shown.facts.values()].map(({ id }) => id);
  const current = (await memory.findFacts(tx, shownIds)).filter(({ supersededBy }) => !supersededBy);
  const tally: Tally = { added: 0, merged: 0, superseded: 0, rejected: 0 };

  for (const candidate of extracted.slice(0, 100)) {
    const { about, topics, important } = candidate;
    const cited = sourcesOf(candidate, shown);
    const at = cited.at(-1)?.at;
    const citedTexts = cited.map(({ text }) => text);
    if (at === undefined || !candidate.text.trim() || wasForgotten(candidate.text, citedTexts)) {
      tally.rejected += 1;
      continue;
    }
    const { text, eventDate } = dated(candidate, localTime(at, shown.zone).date);
    const sources = cited.map(({ id }) => id);
    const named = (id: string | null): memory.Fact | undefined =>
      current.find((fact) => fact.about === about && fact.id === shown.facts.get(id ?? '')?.id);
    const same =
      current.find((fact) => fact.about === about && memory.saysTheSame(fact.text, text, names, locale)) ??
      (candidate.supersedes ? undefined : named(candidate.repeats));
    const followUpAt = eventDate && about === 'user' ? instantAt(eventDate, 18 * 60, shown.zone) : null;
    const fresh = {
      text,
      about,
      topics: topics.slice(0, 5),
      at,
      sources,
      followUpAt,
      origin: 'sleep',
      isKey: important,
    };
    const kept = same ?? ((await memory.addFacts(tx, conversation.id, [fresh], persona, now))[0] as memory.Fact);
    if (same) await memory.addSources(tx, same.id, sources);
    else current.push(kept);
    tally[same ? 'merged' : 'added'] += 1;

    const changed = named(candidate.supersedes);
    if (!changed || changed === kept || changed.pinned) continue;
    // Imported history can be older than what is known, and then it is the past one.
    const [past, present] = changed.origin === 'sleep' && changed.at > kept.at ? [kept, changed] : [changed, kept];
    await memory.supersede(tx, past.id, present.id, now);
    current.splice(current.indexOf(past), 1);
    tally.superseded += 1;
  }
  return tally;
}
