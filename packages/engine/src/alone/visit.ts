import { randomUUID } from 'node:crypto';
import { type DueStep, HOUR, invalidRequest, KithError, type KithEvent, type StepKind } from '@kith/contracts';
import * as store from '@kith/store';
import { type Held, holdConversationOf, holdIfThere } from '../conversation/hold.ts';
import type { JumpingEngine } from '../steps/jump.ts';

/** Names the library's own messages and openers, which is how its conversations are told from a service's. */
export const MARK = 'kithLibrary';

/** One call of the library in one conversation. */
export interface Visit {
  /** Its transactions keep their steps and events from any service on the same database. */
  engine: JumpingEngine;
  id: string;
  metadata: Record<typeof MARK, string>;
  events: KithEvent[];
  /** The latest step of each kind, with its true due time. */
  steps: Map<StepKind, DueStep>;
}

async function isOurs(tx: store.Sql, { id, metadata }: Pick<Visit, 'id' | 'metadata'>): Promise<boolean> {
  const occupancy = await store.occupancyOf(tx, id, MARK);
  return occupancy?.inboundMetadata[MARK] === metadata[MARK] && !occupancy.hasOtherOpener;
}

async function clear({ tx, conversation }: Held): Promise<void> {
  await store.clearTurns(tx, conversation.id);
  Object.assign(conversation, { failedTurnId: null, sleepAt: null });
}

/** Takes a conversation that is empty or the library's own, and clears what a killed call left in it. */
async function enter(held: Held, metadata: Visit['metadata']): Promise<void> {
  const { tx, conversation } = held;
  const occupancy = await store.occupancyOf(tx, conversation.id, MARK);
  if (occupancy?.hasOtherOpener || (occupancy?.hasMessages && !(MARK in occupancy.inboundMetadata))) {
    const message = 'This user talks to the persona through a Kith service. Use its API, or another userId';
    throw invalidRequest([{ path: 'userId', message }]);
  }
  await clear(held);
  conversation.inboundMetadata = metadata;
}

function secluded(db: store.Database, visit: Omit<Visit, 'engine'>): store.Database {
  // A sweep goes by the wall clock, whatever time the caller says it is.
  const reservedUntil = Date.now() + HOUR;
  async function transaction<T>(work: (tx: store.Transaction) => Promise<T>): Promise<T> {
    const { value, steps, events } = await db.transaction(async (tx) => {
      await store.lockConversation(tx, visit.id);
      if (!(await isOurs(tx, visit)))
        throw new KithError('unavailable', 'Another process took over this conversation during the call.');
      return {
        value: await work(tx),
        steps: await store.reserveSteps(tx, visit.id, reservedUntil),
        events: await store.takeEvents(tx, visit.id),
      };
    });
    for (const step of steps) visit.steps.set(step.kind, step);
    visit.events.push(...events);
    return value;
  }
  return { ...db, transaction, shared: (_kind, work) => transaction(work) };
}

/** Runs `work` in the conversation of a persona and a user, and leaves no turn or step behind. */
export async function visiting<T>(
  engine: JumpingEngine,
  personaId: string,
  userId: string,
  work: (visit: Visit) => Promise<T>,
): Promise<T> {
  const metadata = { [MARK]: randomUUID() };
  const { value: entered } = await holdConversationOf(engine, personaId, userId, (held) =>
    enter(held, metadata).then(() => held.conversation),
  );
  const visit: Omit<Visit, 'engine'> = { id: entered.id, metadata, events: [], steps: new Map() };
  let failed = true;
  try {
    const value = await work({ ...visit, engine: { ...engine, db: secluded(engine.db, visit) } });
    failed = false;
    return value;
  } finally {
    await holdIfThere(engine, visit.id, async (held) => {
      if (!(await isOurs(held.tx, visit))) return;
      await clear(held);
      // A call that throws shows no notice, so the disclosure is still owed.
      if (failed && held.conversation.disclosedAt !== entered.disclosedAt) held.conversation.disclosedAt = null;
    });
  }
}
