import { prepareTask, sentencesOf } from '@kith/brain';
import type { DueStep, Routine, Weekday } from '@kith/contracts';
import { localTime, type RoughBlock, repairDay } from '@kith/core';
import { type NewFact, replaceFacts } from '@kith/memory';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { ask } from '../models/ask.ts';
import { isOn } from '../models/call.ts';
import type { Failure } from '../steps/handler.ts';
import { announce, commitPersonaStep, retimeTurns } from './hold.ts';

const seedFacts = (seed: string): NewFact[] => sentencesOf(seed).map((text) => ({ text, topics: [] }));

const on = (days: Weekday[], blocks: RoughBlock[]): Routine => repairDay(blocks).map((block) => ({ ...block, days }));

/** Turns the seed into a biography, facts and a routine, all in one commit. Then the first day is planned. */
export async function prepare(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const seeded = await store.findPersonaByKey(engine.db, step.subject);
  if (!seeded) return [];
  const asker = { engine, persona: seeded, signal };
  const profile = isOn(asker, 'initialization') ? (await ask(asker, prepareTask, seeded)).value : undefined;

  return commitPersonaStep(engine, seeded.key, step, async (held) => {
    const { tx, now, persona } = held;
    const usual = profile
      ? [...on(['mon', 'tue', 'wed', 'thu', 'fri'], profile.workday), ...on(['sat', 'sun'], profile.dayOff)]
      : [];
    const routine = persona.routineGiven ? persona.routine : usual;
    await replaceFacts(tx, persona.key, 'seed', profile?.facts ?? seedFacts(persona.seed), now);
    await store.updatePersona(tx, {
      ...persona,
      status: 'ready',
      biography: profile?.biography.trim() || null,
      routine,
    });
    await store.deleteGeneratedPlans(tx, persona.key, localTime(now, persona.timezone).date);
    await retimeTurns(held);
    await announce(held, 'persona.ready', {});
    held.due.push(...(await store.putStep(tx, { kind: 'plan', subject: persona.key, dueAt: now, lane: 'background' })));
  });
}

/** The persona still answers, from its seed. */
export function failPreparing(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return commitPersonaStep(engine, step.subject, step, async (held) => {
    await store.updatePersona(held.tx, { ...held.persona, status: 'failed', failure: failure.detail });
    await announce(held, 'persona.failed', failure);
  });
}
