import {
  type ConversationScope,
  type DueStep,
  type EventData,
  type EventType,
  found,
  type Instant,
  type Result,
} from '@kith/contracts';
import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';

/** A conversation under its lock. Changes to `conversation` and the collected events are written at the end. */
export interface Held extends store.Snapshot {
  engine: Engine;
  tx: store.Transaction;
  now: Instant;
  events: store.NewEvent[];
  due: DueStep[];
}

type Work<T> = (held: Held) => Promise<T>;

function hold<T>(
  engine: Engine,
  lock: (tx: store.Transaction) => Promise<string | undefined>,
  work: Work<T>,
): Promise<Result<T> | undefined> {
  return engine.db.transaction(async (tx) => {
    const id = await lock(tx);
    const now = engine.clock.now();
    const snapshot = id === undefined ? undefined : await store.loadSnapshot(tx, id, now);
    if (!snapshot) return undefined;

    const before = { ...snapshot.conversation };
    const held: Held = { ...snapshot, engine, tx, now, events: [], due: [] };
    const value = await work(held);
    const changed = Object.entries(held.conversation).some(
      ([key, item]) => before[key as keyof typeof before] !== item,
    );
    if (changed) await store.updateConversation(tx, held.conversation);
    return { value, due: [...held.due, ...(await store.appendEvents(tx, held.events, now))] };
  });
}

/** Undefined if the conversation is gone. */
export function holdIfThere<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T> | undefined> {
  return hold(engine, (tx) => store.lockConversation(tx, id).then(() => id), work);
}

export async function holdConversation<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T>> {
  return found(await holdIfThere(engine, id, work), 'conversation', id);
}

/** Holds the conversation of a persona and a user, made if it is new. */
export async function holdConversationOf<T>(
  engine: Engine,
  personaId: string,
  userId: string,
  work: Work<T>,
): Promise<Result<T>> {
  const now = engine.clock.now();
  const lock = (tx: store.Transaction): Promise<string | undefined> =>
    store.lockConversationOf(tx, personaId, userId, () => newId('con', now), now);
  return found(await hold(engine, lock, work), 'persona', personaId);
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
  if (type === 'turn.completed' || type === 'turn.failed')
    held.engine.metrics?.turn('outcome' in data ? String(data.outcome) : 'failed');
  held.events.push({
    id: newId('evt', now),
    type,
    at: now,
    personaKey: persona.key,
    conversationId: conversation.id,
    data: { ...scope, ...data },
  });
}
