import { randomUUID } from 'node:crypto';
import { type DueStep, HOUR, invalidRequest, KithError, type KithEvent, type StepKind } from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversationIfExists, withConversationOf } from '../conversation/lock.ts';
import { undoDisclosure } from '../conversation/state/disclosure.ts';
import { setSleepTime } from '../conversation/state/sleep.ts';
import type { JumpingEngine } from '../steps/jump.ts';

/**
 * Marks the library's messages and openers, as a metadata key and as a client id. It tells the library's conversations
 * from a service's.
 */
export const LIBRARY_MARKER = 'kithLibrary';

/** One call of the library in one conversation. */
export interface Session {
  /** An engine whose transactions hide their steps and events from any service on the same database. */
  engine: JumpingEngine;
  id: string;
  metadata: Record<typeof LIBRARY_MARKER, string>;
  events: KithEvent[];
  /** The latest step of each kind, with its true due time. */
  steps: Map<StepKind, DueStep>;
}

async function isOurs(tx: store.Sql, { id, metadata }: Pick<Session, 'id' | 'metadata'>): Promise<boolean> {
  const occupancy = await store.occupancyOf(tx, id, LIBRARY_MARKER);
  return occupancy?.inboundMetadata[LIBRARY_MARKER] === metadata[LIBRARY_MARKER] && !occupancy.hasOtherOpener;
}

async function clear(locked: LockedConversation): Promise<void> {
  const { tx, conversation } = locked;
  await store.clearTurns(tx, conversation.id);
  conversation.failedTurnId = null;
  setSleepTime(locked, null);
}

/** Takes a conversation that is empty or the library's own, and clears what a killed call left in it. */
async function enter(locked: LockedConversation, metadata: Session['metadata']): Promise<void> {
  const { tx, conversation } = locked;
  const occupancy = await store.occupancyOf(tx, conversation.id, LIBRARY_MARKER);
  if (occupancy?.hasOtherOpener || (occupancy?.hasMessages && !(LIBRARY_MARKER in occupancy.inboundMetadata))) {
    const message = 'This user talks to the persona through a Kith service. Use its API, or another userId';
    throw invalidRequest([{ path: 'userId', message }]);
  }
  await clear(locked);
  conversation.inboundMetadata = metadata;
}

function isolated(db: store.Database, session: Omit<Session, 'engine'>): store.Database {
  // A service's sweep goes by the wall clock, whatever time the caller says it is.
  const reservedUntil = Date.now() + HOUR;
  async function transaction<T>(work: (tx: store.Transaction) => Promise<T>): Promise<T> {
    const { value, steps, events } = await db.transaction(async (tx) => {
      await store.lockConversation(tx, session.id);
      if (!(await isOurs(tx, session)))
        throw new KithError('unavailable', 'Another process took over this conversation during the call.');
      return {
        value: await work(tx),
        steps: await store.reserveSteps(tx, session.id, reservedUntil),
        events: await store.takeEvents(tx, session.id),
      };
    });
    for (const step of steps) session.steps.set(step.kind, step);
    session.events.push(...events);
    return value;
  }
  return { ...db, transaction, sharedTransaction: (_kind, work) => transaction(work) };
}

/** Runs `work` in the conversation of a persona and a user, and leaves no turn or step behind. */
export async function withSession<T>(
  engine: JumpingEngine,
  personaId: string,
  userId: string,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const metadata = { [LIBRARY_MARKER]: randomUUID() };
  const { value: entered } = await withConversationOf(engine, { personaId, userId }, {}, (locked) =>
    enter(locked, metadata).then(() => locked),
  );
  const session: Omit<Session, 'engine'> = { id: entered.conversation.id, metadata, events: [], steps: new Map() };
  let failed = true;
  try {
    const value = await work({ ...session, engine: { ...engine, db: isolated(engine.db, session) } });
    failed = false;
    return value;
  } finally {
    await withConversationIfExists(engine, session.id, async (locked) => {
      if (!(await isOurs(locked.tx, session))) return;
      await clear(locked);
      // A call that throws shows no notice, so the disclosure is still due.
      if (failed && locked.participants.user.disclosedAt !== entered.participants.user.disclosedAt)
        undoDisclosure(locked);
    });
  }
}
