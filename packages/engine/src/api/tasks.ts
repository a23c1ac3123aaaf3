// Each list reads pending work before outcomes. A run that ends between the two reads then shows as pending, where the
// other order would show the run before it.
import { type Instant, iso, type Page, SECOND, type Task } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { requirePersona } from '../persona/lock.ts';
import { subjectOf } from '../persona/scope.ts';

const MOST_TASKS = 100;
/** The latest run of each day is looked for among this many orders, and as many outcomes. */
const MOST_RUNS = 1000;
/** A sleep that was asked for through a gateway whose clock is ahead by this much still counts as due. */
const CLOCK_SKEW = 5 * SECOND;

type Run = Pick<Task, 'id' | 'status' | 'detail' | 'at'>;

const pending = (id: string, since: Instant, detail: string | null): Run => ({
  id,
  status: 'pending',
  detail,
  at: iso(since),
});

function ended({ id, at, data: { detail } }: store.PlanOutcome | store.SleepOutcome): Run {
  return { id, status: detail === undefined ? 'succeeded' : 'failed', detail: detail ?? null, at: iso(at) };
}

function planTask({ scope, date }: Pick<store.PlanOrder, 'scope' | 'date'>, run: Run): Task {
  return { ...run, kind: scope === 'month' ? 'outline' : 'day_plan', date };
}

/** Lists the latest run of each day's planning and of each outline, newest first. */
export async function listPersonaTasks(engine: Engine, id: string): Promise<Page<Task>> {
  const { db, clock } = engine;
  const { key } = await requirePersona(engine, id);
  const orders = await store.pendingPlans(db, key, MOST_RUNS);
  const outcomes = await store.planOutcomes(db, key, MOST_RUNS);
  const runs = [
    ...orders.map((order) =>
      planTask(order, pending(`order_${order.id}`, order.orderedAt ?? clock.now(), order.detail)),
    ),
    ...outcomes.map((outcome) => planTask(outcome.data, ended(outcome))),
  ];
  const latest = new Map<string, Task>();
  for (const run of runs) {
    const work = `${run.kind} ${run.date}`;
    if (!latest.has(work)) latest.set(work, run);
  }
  const data = [...latest.values()].slice(0, MOST_TASKS).sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return { data, nextCursor: null };
}

async function latestSleep({ db, clock }: Engine, id: string): Promise<Run | undefined> {
  const now = clock.now();
  const step = await store.pendingSleep(db, id, now + CLOCK_SKEW);
  const [last, previous] = await store.sleepOutcomes(db, id, 2);
  // A step's revision changes with each try, so a pending run is named after the run before it.
  if (step) return pending(`after_${last?.id ?? id}`, Math.min(step.since, now), step.detail);
  // A sleep that skips a piece goes on, and ends in `memory.consolidated`. It has still failed to learn that piece.
  if (previous?.data.skipped && last?.data.detail === undefined) return ended(previous);
  return last && ended(last);
}

/** Lists the conversation's latest sleep, if it has had one. A sleep that is only booked for later does not count. */
export async function listConversationTasks(engine: Engine, id: string): Promise<Page<Task>> {
  await subjectOf(engine, { of: 'conversation', id });
  return listSleeps(engine, id);
}

/** Does the same for a conversation's id or a room's key that is known to exist. */
export async function listSleeps(engine: Engine, id: string): Promise<Page<Task>> {
  const run = await latestSleep(engine, id);
  return { data: run ? [{ ...run, kind: 'sleep', date: null }] : [], nextCursor: null };
}
