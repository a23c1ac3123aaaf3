import { type Budget, DAY, type Instant, iso, MINUTE, type User } from '@kith/contracts';
import { utcDate } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { publishEvents } from '../webhooks/start.ts';
import { tierOf } from './tiers.ts';

/** Whose budgets a call counts against: the fleet's, its persona's, and that of its conversation's user. */
interface Spender {
  engine: Engine;
  persona: store.ChatPersona;
  conversation?: store.ConversationRow | undefined;
  room?: Pick<store.Room, 'id'> | null;
  /** In a room, the user whom the call serves. */
  user?: Pick<User, 'id'>;
  isPreview?: boolean;
}

/** Work that is over budget checks again this often, so that a raised budget is noticed. */
const RECHECK_EVERY = 5 * MINUTE;

/** Budgets start anew at each midnight in UTC. */
export const resetAfter = (now: Instant): Instant => (Math.floor(now / DAY) + 1) * DAY;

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

/** A daily budget, with the ways to read what it has left and to tell of it. */
interface Account {
  budget: Budget;
  spentOn(sql: store.Sql, day: string): Promise<Required<Budget>>;
  /** Records an alert, and tells whether it is the first of its kind that day. */
  raise(sql: store.Sql, day: string, alert: string): Promise<boolean>;
  /** The first word of its events' type, their owners, and the fields that say whose budget it is. */
  event: Pick<store.NewEvent, 'personaKey' | 'conversationId' | 'data'> & {
    family: 'budget' | 'user_budget' | 'room.user_budget';
  };
}

/** Gives a persona's account, or with null the fleet's. */
function sharedAccount(persona: store.PersonaSummary | null, budget: Budget): Account {
  const scope = persona?.key ?? store.FLEET;
  const data = { scope: persona ? 'persona' : 'fleet', personaId: persona?.id ?? null };
  return {
    budget,
    spentOn: (sql, day) => store.spentOn(sql, scope, day),
    raise: (sql, day, alert) => store.raiseAlert(sql, scope, day, alert),
    event: { family: 'budget', personaKey: persona?.key ?? null, conversationId: null, data },
  };
}

/**
 * Gives the account of a user with a tier. Its events have their own types, since a receiver of `budget.*` takes those
 * for a whole persona's. They belong to the conversation, and so are exported and erased with it.
 */
function userAccount({ engine, persona, conversation, room, user, isPreview }: Spender): Account | undefined {
  const tier = tierOf(engine, persona);
  const userId = room ? user?.id : conversation?.userId;
  if (!tier || !conversation || !userId || isPreview) return undefined;
  const conversationId = conversation.id;
  const variant = persona.groups?.variant ?? undefined;
  const data = {
    personaId: persona.id,
    userId,
    ...(room ? { roomId: room.id } : { conversationId }),
    variant,
    tier: tier.name,
  };
  return {
    budget: tier.budget,
    spentOn: (sql, day) => store.spentByUser(sql, userId, day),
    raise: (sql, day, alert) => store.raiseUserAlert(sql, { conversationId, userId }, day, alert),
    event: room
      ? { family: 'room.user_budget', personaKey: null, conversationId, data }
      : { family: 'user_budget', personaKey: persona.key, conversationId, data },
  };
}

function accountsOf(spender: Spender): Account[] {
  const { engine, persona } = spender;
  const { budgets } = engine.config;
  // The user's comes first, so that no wait for an erasure happens while an alert of everyone's is held.
  const all = [
    userAccount(spender) ?? [],
    sharedAccount(persona, persona.budget ?? budgets.persona),
    sharedAccount(null, budgets.fleet),
  ];
  return all.flat().filter(({ budget }) => budget.cost !== undefined || budget.tokens !== undefined);
}

/** Emits a budget alert, at most once for an account, a day and a budget. The sweep finds its `deliver` steps. */
async function alert(
  tx: store.Transaction,
  level: 'warning' | 'exceeded',
  { budget, raise, event: { family, ...event } }: Account,
  spent: Required<Budget>,
  now: Instant,
): Promise<void> {
  const [type, day] = [`${family}.${level}` as const, utcDate(now)];
  if (!(await raise(tx, day, `${type} ${budget.cost} ${budget.tokens}`))) return;
  const data = { ...event.data, day, budget, spent, resetsAt: iso(resetAfter(now)) };
  await publishEvents(tx, [{ ...event, id: newId('evt', now), type, at: now, data }], now);
}

const hasReached = (spent: Required<Budget>, { cost, tokens }: Budget, share = 1): boolean =>
  spent.cost >= share * (cost ?? Infinity) || spent.tokens >= share * (tokens ?? Infinity);

/** Tells whether the conversation's user has spent the budget of their tier. */
export async function hasSpentOwn(spender: Spender, sql: store.Sql = spender.engine.db.hot): Promise<boolean> {
  const { clock } = spender.engine;
  const account = userAccount(spender);
  if (!account || (account.budget.cost ?? account.budget.tokens) === undefined) return false;
  return hasReached(await account.spentOn(sql, utcDate(clock.now())), account.budget);
}

/** Compares today's spending with the budgets of the user, the persona and the fleet, and raises what alerts are due. */
export async function checkBudgets(spender: Spender, tx?: store.Transaction): Promise<OverBudget | null> {
  const { engine } = spender;
  const accounts = accountsOf(spender);
  if (accounts.length === 0) return null;
  if (!tx) return engine.db.hot.transaction((own) => checkBudgets(spender, own));

  const now = engine.clock.now();
  let over = false;
  for (const account of accounts) {
    const { budget } = account;
    const spent = await account.spentOn(tx, utcDate(now));
    const reached = (share: number): boolean => hasReached(spent, budget, share);
    if (reached(engine.config.budgets.warnAt)) await alert(tx, 'warning', account, spent, now);
    if (reached(1)) await alert(tx, 'exceeded', account, spent, now);
    over ||= reached(1);
  }
  return over ? new OverBudget(now, engine.random()) : null;
}
