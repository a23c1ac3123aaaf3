import { type Budget, DAY, type Instant, iso, MINUTE } from '@kith/contracts';
import { utcDate } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { publishEvents } from '../webhooks/start.ts';

type Spender = Pick<store.PersonaRow, 'key' | 'id' | 'budget'>;

/** Work that is over budget checks again this often, so that a raised budget is noticed. */
const RECHECK_EVERY = 5 * MINUTE;

/** Budgets start anew at each midnight in UTC. */
const resetAfter = (now: Instant): Instant => (Math.floor(now / DAY) + 1) * DAY;

/** A daily budget is spent. Nothing is wrong with the work: it waits. */
export class OverBudget extends Error {
  readonly until: Instant;
  readonly recheckAt: Instant;

  constructor(now: Instant, spread: number) {
    super("Today's budget is spent.");
    this.until = resetAfter(now);
    this.recheckAt = Math.min(now + RECHECK_EVERY, this.until) + Math.round(spread * 0.2 * RECHECK_EVERY);
  }
}

/** Emits a budget alert, at most once for a scope, a day and a budget. The sweep finds its `deliver` steps. */
async function alert(
  tx: store.Transaction,
  type: 'budget.warning' | 'budget.exceeded',
  persona: Spender | null,
  budget: Budget,
  spent: Required<Budget>,
  now: Instant,
): Promise<void> {
  const day = utcDate(now);
  if (!(await store.raiseAlert(tx, persona?.key ?? store.FLEET, day, `${type} ${budget.cost} ${budget.tokens}`)))
    return;
  const data = {
    scope: persona ? 'persona' : 'fleet',
    personaId: persona?.id ?? null,
    day,
    budget,
    spent,
    resetsAt: iso(resetAfter(now)),
  };
  await publishEvents(
    tx,
    [{ id: newId('evt', now), type, at: now, personaKey: persona?.key ?? null, conversationId: null, data }],
    now,
  );
}

function budgetsOf({ config }: Engine, persona: Spender): [Spender | null, Budget][] {
  const all: [Spender | null, Budget][] = [
    [persona, persona.budget ?? config.budgets.persona],
    [null, config.budgets.fleet],
  ];
  return all.filter(([, { cost, tokens }]) => cost !== undefined || tokens !== undefined);
}

/** Compares today's spending with the persona's budget and the fleet's, and raises what alerts are due. */
export async function checkBudgets(
  engine: Engine,
  persona: Spender,
  tx?: store.Transaction,
): Promise<OverBudget | null> {
  const budgets = budgetsOf(engine, persona);
  if (budgets.length === 0) return null;
  if (!tx) return engine.db.hot.transaction((own) => checkBudgets(engine, persona, own));

  const now = engine.clock.now();
  let over = false;
  for (const [spender, budget] of budgets) {
    const spent = await store.spentOn(tx, spender?.key ?? store.FLEET, utcDate(now));
    const reached = (share: number): boolean =>
      spent.cost >= share * (budget.cost ?? Infinity) || spent.tokens >= share * (budget.tokens ?? Infinity);
    if (reached(engine.config.budgets.warnAt)) await alert(tx, 'budget.warning', spender, budget, spent, now);
    if (reached(1)) await alert(tx, 'budget.exceeded', spender, budget, spent, now);
    over ||= reached(1);
  }
  return over ? new OverBudget(now, engine.random()) : null;
}
