// Lists, compares and restores the stored versions of a persona.
import { isDeepStrictEqual } from 'node:util';
import {
  type ComparedVersion,
  iso,
  KithError,
  type Page,
  type Persona,
  type PersonaVersion,
  type Result,
} from '@kith/contracts';
import { withFacts } from '@kith/core';
import { replaceFacts } from '@kith/memory';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { checkCollections, type Requester } from '../knowledge/attach.ts';
import { NUMBER_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';
import { changesBetween } from '../persona/compare.ts';
import { type LockedPersona, requirePersona, withPersona } from '../persona/lock.ts';
import { toPersona } from '../persona/shown.ts';
import { checkVersion, firstVersionOf, KEPT_VERSIONS, seedFactsOf } from '../persona/version.ts';
import { remakePersona } from './effects.ts';
import { withTerms } from './fact-terms.ts';
import { sourceOf, toFile } from './file-form.ts';
import { checkSettings } from './personas.ts';

type Kept = store.VersionContent['persona'];

function toVersion({ version, at, cause, restoredFrom, changed }: store.VersionSummary): PersonaVersion {
  return { version, at: iso(at), cause, restoredFrom, changed };
}

function noVersion({ version: current }: store.WholePersona, version: number): KithError {
  const why =
    version > current ? `It is at version ${current}.` : `Only its latest ${KEPT_VERSIONS.edits} edits are kept.`;
  return new KithError('version_not_found', `The persona has no version ${version}. ${why}`);
}

/** Reads a version. A persona from before versions were stored has its current one all the same. */
async function requireVersion(sql: store.Sql, persona: store.WholePersona, version: number): Promise<store.VersionRow> {
  // The facts are read first. Whatever replaces them stores the version, so the second query would then find it.
  const facts = version === persona.version && (await seedFactsOf(sql, persona.key));
  const stored = await store.findVersion(sql, persona.key, version);
  if (stored) return stored;
  if (facts) return firstVersionOf(persona, facts);
  throw noVersion(persona, version);
}

export async function listVersions(
  engine: Engine,
  id: string,
  { cursor, limit }: PageQuery,
): Promise<Page<PersonaVersion>> {
  const persona = await requirePersona(engine, id);
  const before = readCursor(cursor, NUMBER_CURSOR);
  const stored = await store.listVersions(engine.db, persona.key, before ?? Number.MAX_SAFE_INTEGER, limit + 1);
  const rows = stored.length === 0 && before === undefined ? [firstVersionOf(persona, [])] : stored;
  return toPage(rows, limit, ({ version }) => version, toVersion);
}

/** Reads a version, with the changes that lead to it from `against`, or else from the version before. */
export async function getVersion(
  engine: Engine,
  id: string,
  version: number,
  against?: number,
): Promise<ComparedVersion> {
  const { db } = engine;
  const persona = await requirePersona(engine, id);
  const row = await requireVersion(db, persona, version);
  const base = await (against === undefined
    ? store.findVersionBefore(db, persona.key, version)
    : requireVersion(db, persona, against));
  const file = toFile({ ...persona, ...row.content.persona, status: row.prepared ? 'ready' : 'preparing' }, []);
  const facts = row.content.facts.map((fact) => ({ ...fact, origin: 'seed', at: iso(fact.at) }));
  return {
    ...toVersion(row),
    persona: withFacts(file, facts, iso(row.at)),
    against: base?.version ?? null,
    changes: base ? changesBetween(persona, base.content, row.content) : [],
  };
}

/** Gives what the operator had given at one version, with what a model had made at another. */
function combined(given: Kept, made: Kept): Kept {
  const { madeStyle, madeExamples } = made;
  const madeBiography = made.biographyGiven ? null : made.biography;
  return {
    ...given,
    madeStyle,
    madeExamples,
    biography: given.biographyGiven ? given.biography : madeBiography,
    routine: given.routineGiven ? given.routine : made.routine,
  };
}

/**
 * Gives a version as it was once prepared, or undefined if it never was. One that was stored before preparing ended has
 * the biography and facts of an older seed. Those must not come back, so it takes what that preparation went on to make.
 */
async function oncePrepared(
  sql: store.Sql,
  key: string,
  row: store.VersionRow,
): Promise<store.VersionContent | undefined> {
  if (row.prepared) return row.content;
  const later = (await store.findPreparedAfter(sql, key, row.version))?.content;
  if (!later) return undefined;
  const [given, made] = [row.content.persona, later.persona];
  const madeAll = (given.biographyGiven || !made.biographyGiven) && (given.routineGiven || !made.routineGiven);
  if (!madeAll || !isDeepStrictEqual(sourceOf(given), sourceOf(made))) return undefined;
  return { persona: combined(given, made), facts: later.facts };
}

type IndexedFact = store.SeedFact & { terms: number[] };

/** Replaces the facts of the seed. One that the persona has now keeps its pin, and any other gets the one that it had. */
async function restoreFacts({ tx, persona, now }: LockedPersona, facts: IndexedFact[]): Promise<void> {
  const current = await seedFactsOf(tx, persona.key);
  const pins = new Map(current.map(({ text, pinned }) => [text, pinned]));
  const wanted = facts.map((fact) => ({ ...fact, pinned: pins.get(fact.text) ?? fact.pinned }));
  // Facts that are stored already keep their ids and vectors.
  if (
    isDeepStrictEqual(
      current,
      wanted.map(({ terms: _, ...fact }) => fact),
    )
  )
    return;
  const own = wanted.map((fact) => ({ ...fact, about: 'persona' as const }));
  await replaceFacts(tx, persona.key, 'seed', own, persona, now);
}

/**
 * Makes a persona as it was at a version, but for its pause and its picture. A version that was never prepared is taken
 * as an edit would be: what is made now stays until a model has revised it.
 */
export async function restoreVersion(
  engine: Engine,
  id: string,
  version: number,
  ifVersion?: number[],
  requester: Requester = {},
): Promise<Result<Persona>> {
  const seen = await requirePersona(engine, id);
  checkVersion({ persona: seen }, ifVersion);
  const row = await requireVersion(engine.db, seen, version);
  await checkSettings(engine, { ...seen, ...row.content.persona });
  const prepared = await oncePrepared(engine.db, seen.key, row);
  const facts = prepared && (await withTerms(prepared.facts, prepared.persona));

  return withPersona(engine, id, async (locked) => {
    const { persona: current } = locked;
    // The persona may have been deleted by now, and its id given to another.
    if (current.key !== seen.key) throw noVersion(current, version);
    checkVersion(locked, ifVersion);
    const madeFrom = current.status === 'ready' ? sourceOf(current) : current.madeFrom;
    const character = prepared
      ? ({ ...prepared.persona, status: 'ready', madeFrom: null } as const)
      : ({ ...combined(row.content.persona, current), status: 'preparing', madeFrom } as const);
    const after = { ...current, ...character, failure: null, paused: current.paused, hasImage: current.hasImage };
    await checkCollections(locked.tx, after.collections, requester);
    const write = async (): Promise<void> => facts && restoreFacts(locked, facts);
    return toPersona(await remakePersona(locked, after, { cause: 'restored', restoredFrom: version, write }));
  });
}
