import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Block, type Instant, iso, loreOf, type PersonaChange, type PersonaFile } from '@kith/contracts';
import { type FileFact, factsIn, localTime, settingsIn, whyUnprepared, withFacts } from '@kith/core';

export interface Difference {
  settings: PersonaChange;
  added: FileFact[];
  removed: FileFact[];
  /** The file's hand-written days, from today on, that the persona does not have so. */
  days: { date: string; blocks: Block[] }[];
  /** The file brings a whole generated character, and it is not the persona's. */
  generated: boolean;
}

export interface Rules {
  /** Facts and days that no file has are deleted. */
  prune: boolean;
  now: Instant;
}

/**
 * This prefix marks the client id of a fact that came from a file, so that the fact is removed when the file drops it.
 */
const FROM_FILE = 'file:';

const isAdded = ({ origin }: FileFact): boolean => origin === 'added';

/** Returns a file's facts that have not expired. Each added one is there once, under a client id that does not change between runs. */
export function factsOf(file: PersonaFile, now: Instant): FileFact[] {
  const named = factsIn(file)
    .filter(({ until }) => until === undefined || Date.parse(until) > now)
    .map((fact) => {
      if (!isAdded(fact)) return fact;
      const digest = createHash('sha256').update(fact.text.trim()).digest('base64url').slice(0, 22);
      return { ...fact, clientId: fact.clientId ?? FROM_FILE + digest };
    });
  return [...new Map(named.map((fact, index) => [fact.clientId ?? index, fact])).values()];
}

/** The store tidies white space, and folds topics that differ only in case. */
const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ');

function contentOf({ text, pinned, topics, until, ...fact }: FileFact): string {
  const folded = [...new Set(topics.map((topic) => tidy(topic).toLowerCase()))].sort();
  return JSON.stringify([tidy(text), pinned, folded, until, loreOf(fact)]);
}

/** Gives what was made of a file's seed. Days and their facts are left out, since each running persona goes on making its own. */
function madeOfSeed(file: PersonaFile): object {
  const { biography, routine, generated } = file;
  return {
    whyUnprepared: whyUnprepared(file),
    biography: biography === null ? generated?.biography : undefined,
    routine: routine === null ? generated?.routine : undefined,
    examples: generated?.examples,
    style: generated?.style,
    facts: factsIn(file).flatMap(({ origin, text, pinned }) => (origin === 'seed' ? { text: tidy(text), pinned } : [])),
  };
}

function handWrittenDays({ generated }: PersonaFile, from: string): Difference['days'] {
  return (generated?.days ?? []).flatMap(({ date, blocks, manual }) =>
    manual && blocks && date >= from ? { date, blocks: blocks.toSorted((a, b) => a.start.localeCompare(b.start)) } : [],
  );
}

/**
 * Returns the changes that turn `current`, an export, into `wanted`. Facts that were added by other means stay, unless
 * `prune` is set and they never expire.
 */
export function differenceOf(current: PersonaFile, wanted: PersonaFile, { prune, now }: Rules): Difference {
  const changed = Object.entries(settingsIn(wanted)).filter(
    ([name, value]) => !isDeepStrictEqual(value, Reflect.get(current, name)),
  );
  const [stored, facts] = [factsIn(current).filter(isAdded), factsOf(wanted, now).filter(isAdded)];
  const [have, want] = [new Set(stored.map(contentOf)), new Set(facts.map(contentOf))];
  const texts = new Set(facts.map(({ text }) => tidy(text)));
  const clientIds = new Set(facts.map(({ clientId }) => clientId));
  const cameFromFile = ({ text, clientId }: FileFact): boolean =>
    clientId?.startsWith(FROM_FILE) || clientIds.has(clientId) || texts.has(tidy(text));
  const mayGo = (fact: FileFact): boolean => (prune && fact.until === undefined) || cameFromFile(fact);
  const today = localTime(now, wanted.timezone).date;
  const written = new Map(handWrittenDays(current, today).map(({ date, blocks }) => [date, blocks]));
  // An edit of the seed or the hints has a model revise the persona, so a file that is ready comes whole then too.
  const revises = changed.some(([name]) => name === 'seed' || name === 'hints');
  return {
    settings: Object.fromEntries(changed),
    added: facts.filter((fact) => !have.has(contentOf(fact))),
    removed: stored.filter((fact) => !want.has(contentOf(fact)) && mayGo(fact)),
    days: handWrittenDays(wanted, today).filter(({ date, blocks }) => !isDeepStrictEqual(blocks, written.get(date))),
    generated:
      whyUnprepared(wanted) === null && (revises || !isDeepStrictEqual(madeOfSeed(wanted), madeOfSeed(current))),
  };
}

/**
 * Returns the file to import over `current`: `wanted`, with the added facts that `differenceOf` lets stay. Unless `prune`
 * is set, the persona keeps its hand-written days too, and its past on the dates for which the file has no fact.
 */
export function replacementFor(current: PersonaFile, wanted: PersonaFile, rules: Rules): PersonaFile {
  const { prune, now } = rules;
  const facts = factsOf(wanted, now);
  const leaving = new Set([...differenceOf(current, wanted, rules).removed, ...facts].map(contentOf));
  const origins = new Set(facts.map(({ origin }) => origin));
  const brought = new Map(wanted.generated?.days.map((day) => [day.date, day]));
  const days = (current.generated?.days ?? []).filter(
    ({ date, manual }) => !prune && manual && !brought.get(date)?.manual,
  );
  const ofKeptDays = new Set(days.map(({ date }) => `plan ${date}`));
  const isLived = ({ origin, at = '' }: FileFact): boolean =>
    !prune && origin !== 'seed' && !origins.has(origin) && Date.parse(at) <= now;
  const kept = factsIn(current).filter((fact) =>
    isAdded(fact) ? !leaving.has(contentOf(fact)) : ofKeptDays.has(fact.origin) || isLived(fact),
  );
  for (const day of days) brought.set(day.date, day);
  const generated = wanted.generated && { ...wanted.generated, days: [...brought.values()] };
  const taken = facts.filter(({ origin }) => !ofKeptDays.has(origin));
  return withFacts({ ...wanted, generated }, [...taken, ...kept], iso(now));
}
