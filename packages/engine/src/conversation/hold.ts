import {
  type ConversationScope,
  type DueStep,
  type EventData,
  type EventType,
  found,
  type Instant,
  type Result,
} from '@kith/contracts';
import type { Turn, TurnStep } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';

/** A turn as the transitions so far have left it. */
export interface ChangedTurn {
  turn: Turn;
  trace: store.TraceEntry[];
  recalled: store.Recalled[] | undefined;
}

/** A conversation under its lock. Changes to `conversation`, its turns, their step and the events are written at the end. */
export interface Held extends store.Snapshot {
  engine: Engine;
  tx: store.Transaction;
  now: Instant;
  changedTurns: Map<string, ChangedTurn>;
  /** The open turn's next step, or null for none. Undefined leaves the pending one alone. */
  nextStep?: TurnStep | null;
  /** Its unsettled messages, if they have been read since they last changed. */
  unsettled: store.Unsettled[] | undefined;
  events: store.NewEvent[];
  due: DueStep[];
}

type Work<T> = (held: Held) => Promise<T>;

/** Has a statement that sets steps travel with the commit. */
export function deferSteps({ tx, due }: Pick<Held, 'tx' | 'due'>, statement: Promise<DueStep[]>): void {
  tx.defer(statement.then((steps) => due.push(...steps)));
}

/** Those that are not open go first, since two may never be. */
export function writeTurns({ tx, conversation, changedTurns }: Held): void {
  const changed = [...changedTurns.values()].sort((a, b) => Number(a.turn.isOpen) - Number(b.turn.isOpen));
  changedTurns.clear();
  for (const { turn, trace, recalled } of changed) {
    tx.defer(store.saveTurn(tx, conversation.id, turn, recalled));
    if (trace.length > 0) tx.defer(store.appendTrace(tx, turn.id, trace));
  }
}

function writeOut(held: Held, before: store.ConversationRow): void {
  const { tx, conversation, nextStep, events, now } = held;
  writeTurns(held);
  if (nextStep !== undefined) deferSteps(held, store.moveTurnStep(tx, conversation.id, nextStep));
  if (Object.entries(conversation).some(([key, item]) => before[key as keyof typeof before] !== item))
    tx.defer(store.updateConversation(tx, conversation));
  deferSteps(held, store.appendEvents(tx, events, now));
}

type Found = Pick<Held, keyof store.Snapshot | 'unsettled'>;

/** One round trip. The reads follow the lock as statements of their own, so they see all that it waited for. */
async function lockAndLoad(
  { clock }: Engine,
  tx: store.Transaction,
  address: store.Address,
  forTurnStep = false,
): Promise<Found | undefined> {
  const [id, snapshot, unsettled] = await Promise.all([
    store.lockConversation(tx, address),
    store.loadSnapshot(tx, address, clock.now()),
    forTurnStep && typeof address === 'string' ? store.unsettledMessages(tx, address) : undefined,
  ]);
  return snapshot && snapshot.conversation.id === id ? { ...snapshot, unsettled } : undefined;
}

function countTurns({ metrics }: Engine, events: store.NewEvent[]): void {
  for (const { type, data } of events)
    if (type === 'turn.completed' || type === 'turn.failed')
      metrics?.turn('outcome' in data ? String(data.outcome) : 'failed');
}

async function hold<T>(
  engine: Engine,
  find: (tx: store.Transaction) => Promise<Found | undefined>,
  work: Work<T>,
  shareWith?: string,
): Promise<Result<T> | undefined> {
  async function run(tx: store.Transaction): Promise<{ value: T; held: Held } | undefined> {
    const loaded = await find(tx);
    if (!loaded) return undefined;
    const before = { ...loaded.conversation };
    const held: Held = { ...loaded, engine, tx, now: engine.clock.now(), changedTurns: new Map(), events: [], due: [] };
    const value = await work(held);
    writeOut(held, before);
    return { value, held };
  }
  const done = await (shareWith ? engine.db.shared(shareWith, run) : engine.db.transaction(run));
  if (done) countTurns(engine, done.held.events);
  return done && { value: done.value, due: done.held.due };
}

/** Undefined if the conversation is gone. */
export function holdIfThere<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T> | undefined> {
  return hold(engine, (tx) => lockAndLoad(engine, tx, id), work);
}

/** The same for a step of a turn, which will want the unsettled messages. Steps of a kind and lane share transactions. */
export function holdForTurn<T>(
  engine: Engine,
  { subject, kind, lane }: DueStep,
  work: Work<T>,
): Promise<Result<T> | undefined> {
  return hold(engine, (tx) => lockAndLoad(engine, tx, subject, true), work, `${kind} ${lane}`);
}

export async function holdConversation<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T>> {
  return found(await holdIfThere(engine, id, work), 'conversation', id);
}

/** Finishes a step whose subject is a conversation's id, a dot and the id of something in it, unless the step has moved. */
export async function finishOwnStep<Thing>(
  engine: Engine,
  step: DueStep,
  find: (sql: store.Sql, id: string) => Promise<Thing | undefined>,
  work: (held: Held, thing: Thing) => Promise<void>,
): Promise<DueStep[]> {
  const [conversationId = '', id = ''] = step.subject.split('.');
  const result = await holdIfThere(engine, conversationId, async (held) => {
    const thing = (await store.finishStep(held.tx, step)) && (await find(held.tx, id));
    if (thing) await work(held, thing);
  });
  if (!result) await store.finishStep(engine.db, step);
  return result?.due ?? [];
}

/** Holds the conversation of a persona and a user, made if it is new. */
export async function holdConversationOf<T>(
  engine: Engine,
  personaId: string,
  userId: string,
  work: Work<T>,
  shareWith?: string,
): Promise<Result<T>> {
  const address = { personaId, userId };
  async function findOrMake(tx: store.Transaction): Promise<Found | undefined> {
    const known = await lockAndLoad(engine, tx, address);
    if (known) return known;
    const now = engine.clock.now();
    const id = await store.makeConversation(tx, address, newId('con', now), now);
    return id === undefined ? undefined : lockAndLoad(engine, tx, id);
  }
  return found(await hold(engine, findOrMake, work, shareWith), 'persona', personaId);
}

/** Who caused an event: a turn, or with null the operator. */
export type Cause = Pick<Turn, 'id' | 'trigger'> | null;

export function emit<T extends EventType>(
  held: Held,
  cause: Cause,
  type: T,
  data: Omit<EventData<T>, keyof ConversationScope>,
): void {
  const { conversation, persona, now } = held;
  conversation.seq += 1;
  const scope: ConversationScope = {
    personaId: persona.id,
    userId: conversation.userId,
    conversationId: conversation.id,
    turnId: cause?.id ?? null,
    trigger: cause?.trigger ?? 'operator',
    seq: conversation.seq,
    metadata: conversation.inboundMetadata,
  };

  held.events.push({
    id: newId('evt', now),
    type,
    at: now,
    personaKey: persona.key,
    conversationId: conversation.id,
    data: { ...scope, ...data },
  });
}
