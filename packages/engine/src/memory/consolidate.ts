import type { ExtractedFact } from '@kith/brain';
import { trimTo } from '@kith/contracts';
import { instantAt, localTime, wholeText } from '@kith/core';
import * as memory from '@kith/memory';
import type * as store from '@kith/store';
import { spacesOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { speakersAround } from './people.ts';
import { namesSpeaker } from './room-facts.ts';
import { speakersOf } from './search.ts';

/** The messages and facts that the model was shown, under the short ids by which it cites them. */
export interface Shown {
  messages: Map<string, store.MessageRow>;
  facts: Map<string, memory.Fact>;
  zone: string;
}

/** A fact as a model gave it. A room's has the speaker that it is about. */
export type Candidate = ExtractedFact & { speaker?: memory.Subject & { label: string } };

/** Why a model's fact is not kept. */
type Rejection = 'noText' | 'noSource' | 'noName' | 'question' | 'forgotten' | 'tooMany';

export interface Tally {
  added: number;
  merged: number;
  superseded: number;
  rejected: number;
  reasons: Partial<Record<Rejection, number>>;
  /** Pinned facts that the model called untrue. Only an operator changes those. */
  pinsContradicted: number;
}

const MOST_FACTS = 100;
const LONGEST_FACT = 1000;

/**
 * Gives the messages that a fact cites, oldest first. It gives none unless the fact cites the side that it is about and
 * copies no other side's message, so that a persona's guess never becomes the user's fact. In a room, each speaker is
 * a side.
 */
function sourcesOf({ sources, about, text, speaker }: Candidate, shown: Shown): store.MessageRow[] {
  const isBySubject = (message: store.MessageRow): boolean =>
    message.author === about && memory.isSameSubject(message, speaker ?? {});
  const cited = [...new Set(sources)].flatMap((id) => shown.messages.get(id) ?? []);
  const [own, others] = [true, false].map((isOwn) =>
    [...shown.messages.values()].some((message) => isBySubject(message) === isOwn && isCopyOf(message.text, text)),
  );
  const isTheirs = cited.some(isBySubject) && (own || !others);
  return isTheirs ? cited.sort((a, b) => a.at - b.at) : [];
}

const isCopyOf = (said: string, fact: string): boolean =>
  said.length <= 2 * LONGEST_FACT && Math.abs(said.length - fact.length) < 20 && memory.isWordForWord(said, fact);

/**
 * Marks a fact that only copies the user's message as a quote, so that its "I" does not read as the persona. Small
 * models often copy.
 */
function quotedIfCopied({ text, about, speaker }: Candidate, cited: store.MessageRow[]): string {
  const isCopy = (about === 'user' || speaker) && cited.some((message) => isCopyOf(message.text, text));
  return isCopy ? `${speaker?.label ?? 'The user'} said: ${text}` : text;
}

function withEventDate(
  text: string,
  eventDate: string | null,
  saidOn: string,
  locale: string,
): [string, string | null] {
  const { text: plain, ahead } = memory.withDates(text, saidOn, locale);
  const event = eventDate ?? ahead;
  if (event === null || event < saidOn || event >= '9') return [plain, null];
  return [plain.includes(event) ? plain : `${plain} (${event})`, event];
}

function toFact(
  locked: LockedConversation,
  candidate: Candidate,
  cited: store.MessageRow[],
  zone: string,
): memory.NewFact {
  const { about, topics, important, runningJoke, speaker } = candidate;
  const at = cited.at(-1)?.at ?? locked.now;
  const saidOn = localTime(at, zone).date;
  const [text, event] = withEventDate(
    quotedIfCopied(candidate, cited),
    candidate.eventDate,
    saidOn,
    locked.persona.locale,
  );
  return {
    text: runningJoke ? `A running joke of the ${speaker ? 'group' : 'two'}: ${text}` : text,
    about,
    userId: speaker?.userId ?? null,
    personaId: speaker?.personaId ?? null,
    topics: topics.slice(0, 5).map((topic) => topic.slice(0, 200).toWellFormed()),
    at,
    sources: cited.map(({ id }) => id),
    followUpAt: event && about === 'user' && !speaker ? instantAt(event, 18 * 60, zone) : null,
    origin: 'sleep',
    // A running joke is always in mind, since nothing that the user says need call it up.
    isKey: important || runningJoke,
  };
}

const LONGEST_ALIAS = 60;

/**
 * Gives a fact's alias with the topic that it stands for, which is the first one that the fact names and the alias does
 * not. The user must have said the alias, so that a model cannot make one up.
 */
function aliasOf(
  { alias, topics, text }: ExtractedFact,
  cited: store.MessageRow[],
  speakers: memory.Speakers,
): memory.Alias | undefined {
  if (!alias || alias.length > LONGEST_ALIAS) return undefined;
  const names = (whole: string, part: string): boolean => memory.namesAlias(whole, part, speakers);
  const topic = topics
    .slice(0, 5)
    .find((name) => name.length <= LONGEST_ALIAS && names(text, name) && !names(alias, name));
  const isSaid = cited.some((message) => message.author === 'user' && names(message.text.slice(0, 4000), alias));
  return topic && isSaid ? { alias, topic } : undefined;
}

/** The facts that are true now, among those that the model saw and those that it has added. */
interface Known {
  current: memory.Fact[];
  shown: Shown['facts'];
  tally: Tally;
}

/** Adds a fact, or merges it into an equal one, and supersedes the fact that it corrects. Gives the one that is kept. */
async function keep(
  locked: LockedConversation,
  fact: memory.NewFact,
  candidate: Candidate,
  known: Known,
): Promise<memory.Fact> {
  const { tx, persona, now } = locked;
  const { current, shown, tally } = known;
  const sameSide = current.filter((other) => other.about === fact.about && memory.isSameSubject(other, fact));
  const { speaker } = candidate;
  const speakers = speaker ? speakersAround(speaker, speaker.label, locked) : speakersOf(locked);
  const named = (id: string | null): memory.Fact | undefined =>
    sameSide.find((other) => other.id === shown.get(id ?? '')?.id);
  const changed = named(candidate.supersedes);
  // Where the model says that a fact changed, any difference in wording counts as that change.
  const isCopy = (other: memory.Fact): boolean =>
    other === changed
      ? memory.isWordForWord(other.text, fact.text)
      : memory.saysTheSame(other.text, fact.text, speakers);
  const same = sameSide.find(isCopy) ?? (candidate.supersedes ? undefined : named(candidate.repeats));

  const kept = same ?? ((await memory.addFacts(tx, spacesOf(locked).written, [fact], persona, now))[0] as memory.Fact);
  if (same) await memory.addSources(tx, same.id, fact.sources ?? []);
  else current.push(kept);
  tally[same ? 'merged' : 'added'] += 1;

  if (!changed || changed === kept) return kept;
  if (changed.pinned) {
    tally.pinsContradicted += 1;
    return kept;
  }
  // Imported history can be older than the known fact, and then the new fact is the superseded one.
  const [past, present] = changed.origin === 'sleep' && changed.at > fact.at ? [kept, changed] : [changed, kept];
  await memory.supersede(tx, past.id, present.id, now);
  await memory.withdrawAliases(tx, [past.id]);
  current.splice(current.indexOf(past), 1);
  tally.superseded += 1;
  return kept;
}

/** Checks a model's facts and writes those that stand. The caller has the conversation's lock. */
export async function consolidate(locked: LockedConversation, extracted: Candidate[], shown: Shown): Promise<Tally> {
  const { tx } = locked;
  const wasForgotten = await memory.loadForgotten(tx, spacesOf(locked).written, speakersOf(locked));
  // The facts are read again under the lock, since one may have been superseded after the model saw it.
  const shownIds = [...shown.facts.values()].map(({ id }) => id);
  const current = (await memory.findFacts(tx, shownIds)).filter(({ supersededBy }) => !supersededBy);
  const tally: Tally = { added: 0, merged: 0, superseded: 0, rejected: 0, reasons: {}, pinsContradicted: 0 };

  function faultIn(candidate: Candidate, cited: store.MessageRow[]): Rejection | undefined {
    const { text, speaker } = candidate;
    if (!text) return 'noText';
    if (cited.length === 0) return 'noSource';
    if (speaker && !namesSpeaker(quotedIfCopied(candidate, cited), speaker.label)) return 'noName';
    if (/[?？؟]$/.test(text)) return 'question';
    const sourceTexts = cited.map((message) => wholeText(message).slice(0, 16_000));
    return wasForgotten(text, sourceTexts) ? 'forgotten' : undefined;
  }

  for (const [index, given] of extracted.entries()) {
    const candidate = { ...given, text: trimTo(given.text, LONGEST_FACT) };
    const cited = index < MOST_FACTS ? sourcesOf(candidate, shown) : [];
    const fault = index < MOST_FACTS ? faultIn(candidate, cited) : 'tooMany';
    if (fault) {
      tally.rejected += 1;
      tally.reasons[fault] = (tally.reasons[fault] ?? 0) + 1;
      continue;
    }
    const fact = toFact(locked, candidate, cited, shown.zone);
    const kept = await keep(locked, fact, candidate, { current, shown: shown.facts, tally });
    const alias = current.includes(kept) && aliasOf(candidate, cited, speakersOf(locked));
    if (alias) await memory.addAlias(tx, kept.id, alias, speakersOf(locked), locked.now);
  }
  return tally;
}
