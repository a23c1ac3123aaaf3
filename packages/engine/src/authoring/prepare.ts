import { isDeepStrictEqual } from 'node:util';
import { type DueStep, HOUR } from '@kith/contracts';
import { inPieces, localTime } from '@kith/core';
import { addFacts, deleteFacts, factsFrom, type Language, type NewFact } from '@kith/memory';
import * as store from '@kith/store';
import { type Engine, observe } from '../engine.ts';
import { isOn } from '../models/call.ts';
import { commitPersonaStep, emitPersonaEvent, type LockedPersona, retimeTurns } from '../persona/lock.ts';
import { savePersona } from '../persona/version.ts';
import { dropGeneratedPlans } from '../schedule/days.ts';
import { orderDay } from '../schedule/orders.ts';
import type { Failure } from '../step.ts';
import { withTerms } from './fact-terms.ts';
import { type MadeFacts, makeProfile, seedOf, wasPrepared } from './profile.ts';
import { discardStaged } from './staging.ts';

/** Without an `initialization` model, a seed is stored unchanged as facts of this many characters. */
const RAW_FACT = 1000;

const rawFacts = (persona: store.WholePersona): MadeFacts =>
  inPieces(seedOf(persona), RAW_FACT).map((text) => ({ text, topics: [] }));

const hasSameSeed = (persona: store.WholePersona): boolean =>
  wasPrepared(persona) && (persona.madeFrom ?? persona).seed === persona.seed;

type SeedFact = Omit<NewFact, 'origin'>;

/** Drops empty and repeated facts, and indexes the rest. A long seed takes a while, so this runs before the lock is taken. */
function toSeedFacts({ clock }: Engine, language: Language, facts: MadeFacts): Promise<SeedFact[]> {
  const distinct = new Map(
    facts.filter(({ text }) => text.trim()).map((fact) => [fact.text.trim().toLowerCase(), fact]),
  );
  const dated = [...distinct.values()].map((fact) => ({ ...fact, about: 'persona' as const, at: clock.now() }));
  return withTerms(dated, language);
}

/**
 * Replaces the facts from the seed. One that an operator pinned stays if it is made again, or if the seed is the same,
 * since a model words its facts anew each time.
 */
async function storeFacts({ tx, persona, now }: LockedPersona, facts: SeedFact[]): Promise<void> {
  const made = new Set(facts.map(({ text }) => text.trim()));
  const old = await factsFrom(tx, persona.key, 'seed');
  const kept = old.filter(({ pinned, text }) => pinned && (hasSameSeed(persona) || made.has(text)));
  const keptTexts = new Set(kept.map(({ text }) => text));
  await deleteFacts(
    tx,
    old.filter(({ text }) => !keptTexts.has(text)).map(({ id }) => id),
  );
  const fresh = facts.filter(({ text }) => !keptTexts.has(text.trim()));
  await addFacts(
    tx,
    persona.key,
    fresh.map((fact) => ({ ...fact, origin: 'seed' })),
    persona,
    now,
  );
}

/** Makes the steps due that waited for the persona to be prepared. */
async function resume({ tx, persona, now, due }: LockedPersona): Promise<void> {
  due.push(...(await store.hastenSteps(tx, persona.key, ['plan', 'portrait'], now)));
}

/**
 * Turns the seed into a biography, facts, a style, examples and a routine, or revises those after an edit. What the
 * operator gave stays. It is one commit, so a crash doubles nothing.
 */
export async function prepare(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const seeded = await store.findPersonaByKey(engine.db, step.subject);
  if (!seeded) return discardStaged(engine, step);
  const asker = { engine, persona: seeded, signal };
  const { made: offered, facts } = isOn(asker, 'initialization')
    ? await makeProfile(asker)
    : { made: { biography: null, routine: seeded.routineGiven ? [] : seeded.routine }, facts: rawFacts(seeded) };
  const indexed = await toSeedFacts(engine, seeded, facts);

  return commitPersonaStep(engine, seeded.key, step, async (locked) => {
    const { now, persona } = locked;
    const routine = persona.routineGiven ? persona.routine : offered.routine;
    const made = { ...offered, routine, biography: persona.biographyGiven ? persona.biography : offered.biography };
    await storeFacts(locked, indexed);
    await savePersona(locked, { ...made, madeFrom: null, status: 'ready' }, 'prepared');
    // Planned days were built on the seed and the routine.
    if (!hasSameSeed(persona) || !isDeepStrictEqual(routine, persona.routine)) await dropGeneratedPlans(locked);
    await retimeTurns(locked);
    await emitPersonaEvent(locked, 'persona.ready', {});
    await resume(locked);
    // An operator who wrote the routine has said what today looks like.
    if (!persona.routineGiven && routine.length > 0) await orderDay(locked, localTime(now, persona.timezone).date);
    observe(engine, 'persona.initialized', { personaId: persona.id, ...made, facts: facts.map(({ text }) => text) });
  });
}

/**
 * Marks preparing as failed. The persona still answers, from its seed and what was made before, which the next try
 * revises.
 */
export async function failPreparing(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  const seeded = await store.findPersonaByKey(engine.db, step.subject);
  // With no persona, the step erases what a failed import stored. That is never given up.
  if (!seeded) return store.postponeStep(engine.db, step, { dueAt: engine.clock.now() + HOUR, attempts: 0 });
  const indexed = await toSeedFacts(engine, seeded, rawFacts(seeded));
  return commitPersonaStep(engine, step.subject, step, async (locked) => {
    if (!wasPrepared(locked.persona)) await storeFacts(locked, indexed);
    await savePersona(locked, { status: 'failed', failure: failure.detail });
    await emitPersonaEvent(locked, 'persona.failed', failure);
    await resume(locked);
  });
}
