import {
  type Block,
  type Day,
  found,
  type Instant,
  iso,
  type Page,
  type Result,
  type ScheduleQuery,
} from '@kith/contracts';
import {
  addDays,
  datesFrom,
  instantAt,
  type LocalDate,
  localTime,
  modeOf,
  outlookAt,
  type PlacedBlock,
  placeBlocks,
  placeEvents,
  type Schedule,
} from '@kith/core';
import { replaceFacts } from '@kith/memory';
import * as store from '@kith/store';
import { z } from 'zod';
import type { Engine } from '../engine.ts';
import { readCursor, toPage } from '../paging.ts';
import { emitPersonaEvent, type LockedPersona, requirePersona, retimeTurns, withPersona } from '../persona/lock.ts';

const LAST_DATE = '9999-12-31';
const ALL = Number.MAX_SAFE_INTEGER;

const unplanned = (date: LocalDate): store.PlanRow => ({ date, blocks: null, generated: true, outline: null });

function placed({ timezone, routine }: store.PersonaRow, { date, blocks }: store.PlanRow): PlacedBlock[] {
  return placeBlocks({ timezone, routine, plans: blocks ? { [date]: blocks } : {} }, date);
}

const toBlock = ({ block, from, until }: PlacedBlock): Day['blocks'][number] => ({
  ...block,
  mode: modeOf(block),
  kind: block.kind ?? 'routine',
  startsAt: iso(from),
  endsAt: iso(until),
});

/** Loads what a calendar's blocks on these days depend on: its events, and the plans that have the persona's sleep. */
async function scheduleFor(
  sql: store.Sql,
  { key, timezone, routine }: store.PersonaRow,
  days: store.PlanRow[],
): Promise<Schedule> {
  const calendar = await store.loadScheduleCalendar(sql, key);
  const eve = calendar && days[0] && addDays(days[0].date, -1);
  const rows = [...(eve ? await store.listPlans(sql, key, eve, eve, 1) : []), ...days];
  const plans = Object.fromEntries(rows.flatMap(({ date, blocks }) => (blocks ? [[date, blocks]] : [])));
  return { timezone, routine, plans, calendar };
}

function toDay(schedule: Schedule, plan: store.PlanRow): Day {
  return {
    date: plan.date,
    source: !plan.blocks ? 'routine' : plan.generated ? 'generated' : 'manual',
    outline: plan.outline,
    blocks: placeBlocks(schedule, plan.date).map(toBlock),
    ...(schedule.calendar && { calendar: placeEvents(schedule, plan.date).map(toBlock) }),
  };
}

/** Replaces a day's facts with one for each special block. Each fact becomes known when its block ends. */
function rememberSpecials({ tx, persona, now }: LockedPersona, date: LocalDate, blocks: Block[]): Promise<void> {
  const specials = placed(persona, { ...unplanned(date), blocks }).filter(({ block }) => block.kind === 'special');
  const facts = specials.map(({ block, until }) => {
    const what = [block.title || block.activity, block.description].filter(Boolean).join('. ');
    return {
      text: `On ${date}, ${persona.displayName}: ${what}`,
      topics: [block.activity],
      about: 'persona' as const,
      at: until,
    };
  });
  return replaceFacts(tx, persona.key, `plan ${date}`, facts, persona, now);
}

export async function storeDay(locked: LockedPersona, plan: store.NewPlan): Promise<void> {
  if (!(await store.savePlan(locked.tx, locked.persona.key, plan))) return;
  await rememberSpecials(locked, plan.date, plan.blocks);
  await retimeTurns(locked);
}

async function clearDay(locked: LockedPersona, date: LocalDate): Promise<void> {
  await store.clearPlans(locked.tx, locked.persona.key, [date]);
  await rememberSpecials(locked, date, []);
  await retimeTurns(locked);
}

/** Drops the generated plans from today on, which followed a seed or a routine that has changed. */
export async function dropGeneratedPlans(locked: LockedPersona): Promise<void> {
  const { tx, persona, now } = locked;
  const plans = await store.listPlans(tx, persona.key, localTime(now, persona.timezone).date, LAST_DATE, ALL);
  for (const plan of plans.filter(({ blocks, generated }) => generated && blocks)) {
    await store.clearPlans(tx, persona.key, [plan.date]);
    // What has already happened today stays a fact.
    await rememberSpecials(
      locked,
      plan.date,
      placed(persona, plan).flatMap(({ block, until }) => (until <= now ? block : [])),
    );
  }
}

/** Replaces a day's plan with the operator's blocks. With null, the day returns to the routine. */
export function editDay(engine: Engine, id: string, date: LocalDate, blocks: Block[] | null): Promise<Result<Day>> {
  return withPersona(engine, id, async (locked) => {
    const { tx, persona, now } = locked;
    const sorted = blocks?.toSorted((a, b) => a.start.localeCompare(b.start));
    if (sorted) await storeDay(locked, { date, blocks: sorted, generated: false });
    else await clearDay(locked, date);
    const life = found(await store.loadLife(tx, { personaKey: persona.key, conversationId: null }, now), 'persona', id);
    await emitPersonaEvent(locked, 'availability.changed', outlookAt(life, now));
    const plan = (await store.listPlans(tx, persona.key, date, date, 1))[0] ?? unplanned(date);
    return toDay(await scheduleFor(tx, persona, [plan]), plan);
  });
}

export async function listSchedule(engine: Engine, id: string, query: ScheduleQuery): Promise<Page<Day>> {
  const persona = await requirePersona(engine, id);
  const dateOf = (given: LocalDate | Instant): LocalDate =>
    typeof given === 'string' ? given : localTime(given, persona.timezone).date;
  const first = dateOf(query.from ?? (query.routine ? engine.clock.now() : ''));
  const until = dateOf(query.until ?? (query.routine ? addDays(first, 6) : LAST_DATE));
  const from =
    readCursor(
      query.cursor,
      z.iso.date().refine((date) => date < '9'),
    ) ?? first;

  const plans = await store.listPlans(engine.db, persona.key, from, until, query.limit + 1);
  const everyDay = (): store.PlanRow[] =>
    datesFrom(from, query.limit + 1)
      .filter((date) => date <= until)
      .map((date) => plans.find((plan) => plan.date === date) ?? unplanned(date));
  const days = query.routine ? everyDay() : plans;
  const schedule = await scheduleFor(engine.db, persona, days);
  return toPage(
    days,
    query.limit,
    ({ date }) => addDays(date, 1),
    (plan) => toDay(schedule, plan),
  );
}

/** Deletes the planned blocks that start before the cutoff, or that have ended by it. Gives how many. */
export function pruneSchedule(
  engine: Engine,
  id: string,
  { before, by }: { before: LocalDate | Instant; by: 'start' | 'end' },
): Promise<Result<{ deleted: number }>> {
  return withPersona(engine, id, async (locked) => {
    const { tx, persona } = locked;
    const cutoff = typeof before === 'string' ? instantAt(before, 0, persona.timezone) : before;
    const lastDate = localTime(cutoff, persona.timezone).date;
    const emptied: LocalDate[] = [];
    let deleted = 0;
    for (const plan of await store.listPlans(tx, persona.key, '', lastDate, ALL)) {
      const all = plan.blocks ? placed(persona, plan) : [];
      const kept = all
        .filter(({ from, until }) => (by === 'start' ? from >= cutoff : until > cutoff))
        .map(({ block }) => block);
      deleted += all.length - kept.length;
      if (kept.length === 0 && plan.date < lastDate) emptied.push(plan.date);
      else if (kept.length < all.length) await store.savePlan(tx, persona.key, { ...plan, blocks: kept });
    }
    await store.deletePlans(tx, persona.key, emptied);
    await retimeTurns(locked);
    return { deleted };
  });
}
