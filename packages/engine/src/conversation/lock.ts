// Every change of a conversation runs under its lock: lock and read, change in memory, then write with the commit.
import { type DueStep, found, type Instant, type Result } from '@kith/contracts';
import type { Turn, TurnStep } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { copyOfSeat, copyOfShared, type SeatRows, saveChanges } from './save.ts';
import { ensureVariant } from './state/variant.ts';

/** A turn as the transitions so far have left it. */
export interface ChangedTurn {
  turn: Turn;
  trace: store.TraceEntry[];
  recalled: store.Recalled[] | undefined;
}

/**
 * A conversation under its lock. Its row, participants, turns, next step and events are written when the work ends, so
 * a query inside the work does not see changes to them.
 */
export interface LockedConversation extends store.Snapshot {
  engine: Engine;
  tx: store.Transaction;
  now: Instant;
  changedTurns: Map<string, ChangedTurn>;
  /** The open turn's next step, or null for none. Undefined leaves the pending step as it is. */
  nextStep: TurnStep | null | undefined;
  /** The seat's rows as they were read. */
  stored: SeatRows;
  /** The personas in view by their seats' ids: this one, and in a room those that `seatsOf` has added. */
  seats: Map<string, LockedConversation>;
  /** The messages that no turn has settled, if they have been read since they last changed. */
  unsettled: store.Unsettled[] | undefined;
  /** The end of the seat's stored prompts, if the work has locked it to store a draft. */
  promptEnd?: store.PromptEnd | undefined;
  events: store.NewEvent[];
  /** The steps that the caller hands to the queue after the commit. */
  due: DueStep[];
}

type Work<T> = (locked: LockedConversation) => Promise<T>;
type Loaded = Pick<LockedConversation, keyof store.Snapshot | 'unsettled'>;
type Load = (tx: store.Transaction) => Promise<Loaded | undefined>;

interface Options {
  /** Lets the work share a transaction with other work of this name. It may then run twice. */
  sharedAs?: string;
  /** The work runs in every turn of a room, and shares no transaction. */
  isHot?: boolean;
}

/** Sends a statement that sets steps along with the commit, and notes those steps as due. */
export function deferSteps({ tx, due }: Pick<LockedConversation, 'tx' | 'due'>, statement: Promise<DueStep[]>): void {
  tx.defer(statement.then((steps) => due.push(...steps)));
}

/**
 * Locks a conversation and reads it, in one round trip. The read is a separate statement after the lock, so it sees all
 * that the lock waited for.
 */
async function lockAndLoad(
  { clock }: Engine,
  tx: store.Transaction,
  address: store.Address,
): Promise<Loaded | undefined> {
  const [id, snapshot] = await Promise.all([
    store.lockConversation(tx, address),
    store.loadSnapshot(tx, address, clock.now()),
  ]);
  return snapshot && snapshot.conversation.id === id ? { ...snapshot, unsettled: undefined } : undefined;
}

function countEndedTurns({ metrics }: Engine, events: store.NewEvent[]): void {
  for (const { type, data } of events)
    if (type.endsWith('turn.completed') || type.endsWith('turn.failed'))
      metrics?.turn('outcome' in data ? String(data.outcome) : 'failed');
}

async function runLocked<T>(
  engine: Engine,
  load: Load,
  { sharedAs, isHot }: Options,
  work: Work<T>,
): Promise<Result<T> | undefined> {
  async function run(tx: store.Transaction): Promise<{ value: T; locked: LockedConversation } | undefined> {
    const loaded = await load(tx);
    if (!loaded) return undefined;
    const before = copyOfShared(loaded);
    const locked: LockedConversation = {
      ...loaded,
      engine,
      tx,
      now: engine.clock.now(),
      changedTurns: new Map(),
      nextStep: undefined,
      stored: copyOfSeat(loaded),
      seats: new Map(),
      events: [],
      due: [],
    };
    locked.seats.set(locked.seat.id, locked);
    ensureVariant(locked);
    const value = await work(locked);
    for (const statement of saveChanges(locked, before)) deferSteps(locked, statement);
    return { value, locked };
  }
  const { db } = engine;
  const done = await (sharedAs ? db.sharedTransaction(sharedAs, run) : (isHot ? db.hot : db).transaction(run));
  if (done) countEndedTurns(engine, done.locked.events);
  return done && { value: done.value, due: done.locked.due };
}

/** Runs `work` under a conversation's lock. Gives undefined if the conversation is gone. */
export function withConversationIfExists<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T> | undefined> {
  return runLocked(engine, (tx) => lockAndLoad(engine, tx, id), {}, work);
}

/** Runs `work` under a conversation's lock. Throws `not_found` if the conversation is gone. */
export async function withConversation<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T>> {
  return found(await withConversationIfExists(engine, id, work), 'conversation', id);
}

/** Runs `work` under the lock of a persona's conversation with a user, which is made if it is new. */
export async function withConversationOf<T>(
  engine: Engine,
  pair: store.Pair,
  options: Options,
  work: Work<T>,
): Promise<Result<T>> {
  async function loadOrMake(tx: store.Transaction): Promise<Loaded | undefined> {
    const known = await lockAndLoad(engine, tx, pair);
    if (known) return known;
    const now = engine.clock.now();
    const id = await store.makeConversation(tx, pair, newId('con', now), now);
    return id === undefined ? undefined : lockAndLoad(engine, tx, id);
  }
  return found(await runLocked(engine, loadOrMake, options, work), 'persona', pair.personaId);
}

/** Runs `work` under a room's lock with a user in view. Gives undefined if the room is gone, or the user may not enter. */
export function withRoomOf<T>(
  engine: Engine,
  visit: store.RoomVisit,
  { mayAdmit }: { mayAdmit: boolean },
  work: Work<T>,
): Promise<Result<T> | undefined> {
  async function loadOrAdmit(tx: store.Transaction): Promise<Loaded | undefined> {
    const known = await lockAndLoad(engine, tx, visit);
    if (!known || known.isAdmitted) return known;
    if (!mayAdmit) return undefined;
    await store.admitUser(tx, visit.roomKey, visit.userId);
    return lockAndLoad(engine, tx, visit);
  }
  return runLocked(engine, loadOrAdmit, { isHot: true }, work);
}

/**
 * Runs `work` under the lock of a turn step's conversation, with its unsettled messages read in the same round trip.
 * So is what `alsoRead` asks for. Steps of one kind and lane share transactions, so the work may run twice.
 * A room's do not, since each takes the locks of up to 50 personas.
 */
export function withConversationOfStep<T>(
  engine: Engine,
  { subject: id, kind, lane }: DueStep,
  work: Work<T>,
  alsoRead?: (sql: store.Sql) => Promise<unknown>,
): Promise<Result<T> | undefined> {
  async function load(tx: store.Transaction): Promise<Loaded | undefined> {
    const [loaded, unsettled] = await Promise.all([
      lockAndLoad(engine, tx, id),
      store.unsettledMessages(tx, id),
      alsoRead?.(tx),
    ]);
    return loaded && { ...loaded, unsettled };
  }
  return runLocked(engine, load, store.isInRoom(id) ? { isHot: true } : { sharedAs: `${kind} ${lane}` }, work);
}
