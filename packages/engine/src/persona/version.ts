// Every change of a persona is a stored version. Its number also lets a caller make sure that a change is based on what
// the persona is now.
import { isDeepStrictEqual } from 'node:util';
import { KithError, type VersionCause } from '@kith/contracts';
import { factsWithTopics } from '@kith/memory';
import * as store from '@kith/store';
import { changesBetween } from './compare.ts';
import type { LockedPersona } from './lock.ts';

/** A persona keeps this many of its latest edits, and apart from them this many pauses and new pictures. */
export const KEPT_VERSIONS = { edits: 200, minor: 20 };

/** These causes make a new version even if no field differs, since they may change the picture, facts or days. */
const ALWAYS_NEW: VersionCause[] = ['restored', 'imported', 'image'];

export async function seedFactsOf(sql: store.Sql, personaKey: string): Promise<store.SeedFact[]> {
  const facts = await factsWithTopics(sql, personaKey, { origin: 'seed' });
  return facts.map(({ text, topics, at, pinned }) => ({ text, topics, at, pinned }));
}

/** Gives what a version keeps. How preparing goes is no part of it, so a failure or a retry refuses nobody's edit. */
function keptOf(persona: store.WholePersona, facts: store.SeedFact[]): Pick<store.VersionRow, 'prepared' | 'content'> {
  const { key: _key, id: _id, version: _v, failure: _f, planningAhead: _p, createdAt: _c, status, ...kept } = persona;
  // The copy is what storing it would give back, so it compares equal to the stored one.
  return { prepared: status === 'ready', content: JSON.parse(JSON.stringify({ persona: kept, facts })) };
}

/**
 * Gives the version of a persona that has none stored: a new one, or one from before versions were stored. The time of
 * that one's last change is not known, so it has the time of its creation.
 */
export function firstVersionOf(persona: store.WholePersona, facts: store.SeedFact[]): store.VersionRow {
  const { version, createdAt: at } = persona;
  const cause = version === 1 ? 'created' : 'changed';
  return { version, at, cause, restoredFrom: null, changed: [], ...keptOf(persona, facts) };
}

/** Stores a new persona as its first version. Any facts of its seed must be stored already. */
export async function storeFirstVersion({ tx, persona }: LockedPersona): Promise<void> {
  await store.saveVersion(tx, persona.key, firstVersionOf(persona, await seedFactsOf(tx, persona.key)));
}

/**
 * Gives the version that a change starts from, with the pins as they are by now, since a pin makes no version. Nor do the
 * pieces of the seed that stand in for facts after a failure.
 */
function withLatestPins(current: store.VersionRow, latest: store.SeedFact[], hasFailed: boolean): store.VersionRow {
  const pins = new Map(latest.map(({ text, pinned }) => [text, pinned]));
  const repinned = current.content.facts.map((fact) => ({ ...fact, pinned: pins.get(fact.text) ?? fact.pinned }));
  return { ...current, content: { ...current.content, facts: hasFailed ? latest : repinned } };
}

/**
 * Saves changes to a locked persona, and gives the result. If its character, its settings or the facts of its seed
 * differ from the current version's, that is a new version. So store any new facts first.
 */
export async function savePersona(
  locked: LockedPersona,
  changes: Partial<store.WholePersona>,
  cause: VersionCause = 'changed',
  restoredFrom: number | null = null,
): Promise<store.WholePersona> {
  const { tx, now, persona: before } = locked;
  const after = { ...before, ...changes, version: before.version };
  const [stored, facts] = await Promise.all([
    store.findVersion(tx, before.key, before.version),
    seedFactsOf(tx, before.key),
  ]);
  // A preparation has replaced the facts by now, so a version that was never stored has lost its own.
  const endsPreparing = before.status === 'preparing' && after.status === 'ready';
  const started = stored ?? firstVersionOf(before, endsPreparing ? [] : facts);
  const current = withLatestPins(started, facts, after.status === 'failed');
  const next = keptOf(after, facts);
  const changed = changesBetween(after, current.content, next.content).map(({ field }) => field);
  if (cause === 'image' && !changed.includes('image')) changed.push('image');
  const isNew = changed.length > 0 || ALWAYS_NEW.includes(cause);

  const updated = isNew ? current : { ...current, ...next };
  if (!isDeepStrictEqual(updated, stored)) await store.saveVersion(tx, before.key, updated);
  if (isNew) {
    after.version++;
    await store.saveVersion(tx, before.key, { version: after.version, at: now, cause, restoredFrom, changed, ...next });
    await store.trimVersions(tx, before.key, KEPT_VERSIONS);
  }
  locked.persona = after;
  await store.updatePersona(tx, after);
  return after;
}

/** Refuses a change that is based on another version than the persona's. With no list, any version will do. */
export function checkVersion(
  { persona: { version } }: Pick<LockedPersona, 'persona'>,
  expected: number[] | undefined,
): void {
  if (expected && !expected.includes(version))
    throw new KithError(
      'version_conflict',
      `The persona is at version ${version}, which If-Match does not name. Read it again, and make the change anew.`,
    );
}
