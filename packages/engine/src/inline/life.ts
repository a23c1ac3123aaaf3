import {
  type Availability,
  type Day,
  found,
  iso,
  type NewPersona,
  type Persona,
  type PlanRequest,
} from '@kith/contracts';
import { addDays, instantAt, localTime, presenceAt, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { createPersona, deletePersona, getPersona } from '../authoring/personas.ts';
import type { Engine } from '../engine.ts';
import { requirePersona, withPersona } from '../persona/lock.ts';
import { listSchedule } from '../schedule/days.ts';
import { DAYS_IN, requestPlan } from '../schedule/orders.ts';
import { runStepToEnd } from './run-step.ts';

function dropOrders(engine: Engine, id: string, unwanted: (order: store.PlanOrder) => boolean): Promise<unknown> {
  return withPersona(engine, id, async ({ tx, persona }) => {
    for (;;) {
      const order = await store.nextPlanOrder(tx, persona.key);
      if (!order || !unwanted(order)) return;
      await store.deletePlanOrder(tx, order.id);
    }
  });
}

/** Prepares the persona, if that is still to do. */
export async function prepareInline(engine: Engine, id: string): Promise<Persona> {
  const { key, status } = await requirePersona(engine, id);
  if (status === 'preparing') {
    await runStepToEnd(engine, key, 'prepare');
    // Preparing orders a plan for today, but only the caller knows what day it is.
    await dropOrders(engine, id, ({ automatic }) => automatic);
  }
  return getPersona(engine, id);
}

/** Creates and prepares a persona with no queue. If a model fails, nothing of it stays. */
export async function createInline(engine: Engine, described: NewPersona): Promise<Persona> {
  const { id } = (await createPersona(engine, described)).value;
  try {
    await prepareInline(engine, id);
    await runStepToEnd(engine, (await requirePersona(engine, id)).key, 'portrait');
    return await getPersona(engine, id);
  } catch (error) {
    await deletePersona(engine, id);
    throw error;
  }
}

/** Plans days with no queue, and gives them. If one fails, the days before it stay and those after it are not tried. */
export async function planInline(engine: Engine, id: string, request: PlanRequest): Promise<Day[]> {
  const { key } = await requirePersona(engine, id);
  await prepareInline(engine, id);
  const { from, until } = (await requestPlan(engine, id, request)).value;
  await runStepToEnd(engine, key, 'plan').catch(async (error: unknown) => {
    await dropOrders(engine, id, ({ date }) => date >= from && date <= until);
    throw error;
  });
  return (await listSchedule(engine, id, { from, until, routine: true, limit: DAYS_IN[request.scope] })).data;
}

/**
 * Gives the persona's availability for today and tomorrow as stretches with no gaps. It goes by plans and routine, and
 * ignores overrides.
 */
export async function scheduledAvailability(engine: Engine, id: string): Promise<Availability[]> {
  const { key, timezone } = await requirePersona(engine, id);
  const today = localTime(engine.clock.now(), timezone).date;
  const end = instantAt(addDays(today, 2), 0, timezone);
  const stored = await store.loadLife(engine.db, { personaKey: key, conversationId: null }, engine.clock.now());
  const life = { ...found(stored, 'persona', id), overrides: [] };
  const stretches: Availability[] = [];
  for (let from = instantAt(today, 0, timezone); from < end; ) {
    const presence = presenceAt(life, from);
    const until = Math.min(end, presence.until ?? end);
    stretches.push({ ...toAvailability(presence), from: iso(from), until: iso(until) });
    from = until;
  }
  return stretches;
}
