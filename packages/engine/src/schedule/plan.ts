import { ORDINARY, type PlanBrief, planDayTask, planMonthTask } from '@kith/brain';
import { type DueStep, SECOND, trimTo } from '@kith/contracts';
import { addDays, datesFrom, fitToUsual, type LocalDate, routineOn, withUsualSleep } from '@kith/core';
import { listFacts } from '@kith/memory';
import { ModelError } from '@kith/models';
import * as store from '@kith/store';
import { type Engine, observe } from '../engine.ts';
import { ask } from '../models/ask.ts';
import { type Asker, isOn } from '../models/call.ts';
import { characterOf, fillerFor } from '../persona/character.ts';
import { commitPersonaStep, emitPersonaEvent, type LockedPersona } from '../persona/lock.ts';
import type { Failure } from '../step.ts';
import { storeDay } from './days.ts';
import { PUBLIC_HOLIDAYS } from './holidays.ts';
import { DAYS_IN, PLANNING_OFF, wakePlanner } from './orders.ts';

type Planner = Asker & { persona: store.WholePersona };
type Writing = (locked: LockedPersona) => Promise<void>;

async function briefFor(
  { engine, persona }: Planner,
  { date: from, instruction }: store.PlanOrder,
  until: LocalDate,
): Promise<PlanBrief> {
  const { db, clock, specialDates = PUBLIC_HOLIDAYS } = engine;
  const before = await store.listPlans(db, persona.key, addDays(from, -3), addDays(from, -1), 3);
  const facts = await listFacts(db, persona.key, clock.now(), { limit: 30 });
  return {
    persona: characterOf(persona),
    facts: facts.map(({ text }) => fillerFor(persona)(text, 300)),
    instruction,
    specialDates: await specialDates.listSpecialDates({
      from,
      until,
      country: persona.country,
      locale: persona.locale,
    }),
    daysBefore: before.flatMap(({ date, blocks }) => (blocks ? { date, blocks } : [])),
  };
}

async function planDay(planner: Planner, order: store.PlanOrder): Promise<Writing | null> {
  const { engine, persona } = planner;
  const { date } = order;
  const [stored] = await store.listPlans(engine.db, persona.key, date, date, 1);
  if (stored?.blocks && (order.automatic || !stored.generated)) return null;
  const usual = routineOn(persona.routine, date);
  const { value, call } = await ask(planner, planDayTask, {
    ...(await briefFor(planner, order, date)),
    date,
    usual,
    outline: stored?.outline ?? null,
  });
  // Only an operator's instruction may keep the persona up all night.
  const blocks = fitToUsual(order.instruction ? value.blocks : withUsualSleep(value.blocks, usual), usual);
  if (blocks.length === 0 && usual.length > 0)
    throw new ModelError('model_invalid_output', 'The plan has no block that can be read.');
  observe(engine, 'persona.schedule.daily.generated', { ...call, date, blocks });
  return (locked) => storeDay(locked, { date, blocks, generated: true });
}

/** Outlines a month. The dates come from Kith, so the month is 30 days in a row whatever dates the model wrote. */
async function planMonth(planner: Planner, order: store.PlanOrder): Promise<Writing> {
  const dates = datesFrom(order.date, DAYS_IN.month);
  const { value, call } = await ask(planner, planMonthTask, {
    ...(await briefFor(planner, order, dates.at(-1) as LocalDate)),
    dates,
  });
  const dated = dates.map((date) => value.days.find((day) => day.date.includes(date)));
  const outlines = dates.map(
    (_, index) => trimTo((dated.some(Boolean) ? dated : value.days)[index]?.outline ?? '', 500) || ORDINARY,
  );
  observe(planner.engine, 'persona.schedule.monthly.generated', { ...call, from: order.date, outlines });
  return ({ tx, persona }) => store.saveOutlines(tx, persona.key, dates, outlines);
}

function finishOrder(
  engine: Engine,
  step: DueStep,
  order: store.PlanOrder | undefined,
  write: Writing,
): Promise<DueStep[]> {
  return commitPersonaStep(engine, step.subject, step, async (locked) => {
    if (order) {
      await store.deletePlanOrder(locked.tx, order.id);
      await write(locked);
    }
    if (await store.nextPlanOrder(locked.tx, step.subject)) await wakePlanner(locked);
  });
}

/** Carries out the persona's oldest order, with one model call. */
export async function plan(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const persona = await store.findPersonaByKey(db, step.subject);
  if (!persona) return [];
  // Preparing brings the facts and the routine that a plan builds on, and wakes this step when it ends.
  if (persona.status === 'preparing')
    return store.postponeStep(db, step, {
      dueAt: clock.now() + 60 * SECOND,
      attempts: 0,
      detail: 'The persona is still being prepared.',
    });
  const order = await store.nextPlanOrder(db, persona.key);
  const planner = { engine, persona, signal };
  if (order && !order.automatic && !isOn(planner, 'schedule')) return failPlan(engine, step, PLANNING_OFF);
  const write =
    order && isOn(planner, 'schedule') ? await (order.scope === 'month' ? planMonth : planDay)(planner, order) : null;

  return finishOrder(engine, step, order, async (locked) => {
    await write?.(locked);
    if (order && (write || !order.automatic))
      await emitPersonaEvent(locked, 'schedule.planned', { scope: order.scope, date: order.date });
  });
}

/** Gives up the oldest order. Its day is left to the routine, and the next order goes ahead. */
export async function failPlan(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  const order = await store.nextPlanOrder(engine.db, step.subject);
  return finishOrder(engine, step, order, async (locked) => {
    if (order) await emitPersonaEvent(locked, 'schedule.failed', { scope: order.scope, date: order.date, ...failure });
  });
}
