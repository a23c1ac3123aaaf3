import {
  DAY,
  type DueStep,
  HOUR,
  type Instant,
  KithError,
  type Parsed,
  type PlanRequest,
  type PlanScope,
  type Result,
} from '@kith/contracts';
import { addDays, datesFrom, instantAt, type LocalDate, localTime } from '@kith/core';
import * as store from '@kith/store';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { isOn } from '../models/call.ts';
import { commitPersonaStep, type LockedPersona, withPersona } from '../persona/lock.ts';
import { savePersona } from '../persona/version.ts';

export const DAYS_IN: Record<PlanScope, number> = { day: 1, week: 7, month: 30 };

export const PLANNING_OFF = { code: 'purpose_off', detail: 'No model is set for the purpose `schedule`.' } as const;

export async function wakePlanner({ tx, persona, now, due }: LockedPersona): Promise<void> {
  due.push(...(await store.ensureStep(tx, { kind: 'plan', subject: persona.key, dueAt: now, lane: 'background' })));
}

export async function orderDay(locked: LockedPersona, date: LocalDate): Promise<void> {
  await store.addPlanOrders(locked.tx, locked.persona.key, [date], {
    scope: 'day',
    instruction: null,
    automatic: true,
    orderedAt: locked.now,
  });
  await wakePlanner(locked);
}

/** Orders a plan. A week is ordered as seven days, each of which is planned with the ones before it in view. */
export function requestPlan(
  engine: Engine,
  id: string,
  { scope, date, instruction }: PlanRequest,
): Promise<Result<Parsed<'requestPlan', 'response'>>> {
  return withPersona(engine, id, async (locked) => {
    const { tx, persona, now } = locked;
    if (!isOn({ engine, persona }, 'schedule')) throw new KithError(PLANNING_OFF.code, PLANNING_OFF.detail);
    const from = date ?? addDays(localTime(now, persona.timezone).date, 1);
    const order = {
      scope: scope === 'month' ? scope : 'day',
      instruction: instruction || null,
      automatic: false,
      orderedAt: now,
    } as const;
    await store.addPlanOrders(tx, persona.key, datesFrom(from, scope === 'week' ? DAYS_IN.week : 1), order);
    await wakePlanner(locked);
    const until = addDays(from, DAYS_IN[scope] - 1);
    // An outline is written for every day, and changes no day's blocks.
    const stored = scope === 'month' ? [] : await store.listPlans(tx, persona.key, from, until, DAYS_IN[scope]);
    return {
      scope,
      from,
      until,
      kept: stored.filter((plan) => plan.blocks && !plan.generated).map((plan) => plan.date),
    };
  });
}

/** A persona that no user has written to for this long is idle, and lives by its routine. */
const ACTIVE_FOR = 2 * DAY;

/** Picks a random moment of the day before `date`, so that a fleet's planning is spread over the hours. */
function timeToPlan({ random }: Engine, date: LocalDate, zone: string, now: Instant): Instant {
  const from = Math.max(now, instantAt(addDays(date, -1), 0, zone));
  return from + Math.round(random() * Math.max(0, instantAt(date, 0, zone) - HOUR - from));
}

/**
 * Restarts the persona's planning ahead if it has lapsed. Each turn calls it. A persona with no routine has no days to
 * vary, and is skipped.
 */
export function keepPlanning(locked: LockedConversation): void {
  const { engine, tx, persona, life, now } = locked;
  if (persona.planningAhead || life.routine.length === 0 || !isOn({ engine, persona }, 'schedule')) return;
  deferSteps(locked, store.ensureStep(tx, { kind: 'ahead', subject: persona.key, dueAt: now, lane: 'background' }));
}

/** Orders tomorrow's plan once a day, for as long as the persona is active. */
export function planAhead(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return commitPersonaStep(engine, step.subject, step, async (locked) => {
    const { tx, persona, now, due } = locked;
    const active = persona.routine.length > 0 && (await store.hasInboundSince(tx, persona.key, now - ACTIVE_FOR));
    if (active !== persona.planningAhead) await savePersona(locked, { planningAhead: active });
    if (!active) return;
    const tomorrow = addDays(localTime(now, persona.timezone).date, 1);
    if (persona.planningAhead) await orderDay(locked, tomorrow);
    const next = persona.planningAhead ? addDays(tomorrow, 1) : tomorrow;
    due.push(...(await store.putStep(tx, { ...step, dueAt: timeToPlan(engine, next, persona.timezone, now) })));
  });
}
