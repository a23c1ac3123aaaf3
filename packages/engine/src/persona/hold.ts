import { type DueStep, type EventData, type EventType, found, type Instant, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';

/** A persona under its lock, which holds back every transition of its conversations. */
export interface HeldPersona {
  tx: store.Transaction;
  now: Instant;
  persona: store.WholePersona;
  due: DueStep[];
}

type Work<T> = (held: HeldPersona) => Promise<T>;

function holdByKey<T>(engine: Engine, key: string, work: Work<T>): Promise<Result<T> | undefined> {
  return engine.db.transaction(async (tx) => {
    const persona = await store.lockPersona(tx, key);
    if (!persona) return undefined;
    const held: HeldPersona = { tx, now: engine.clock.now(), persona, due: [] };
    return { value: await work(held), due: held.due };
  });
}

export async function requirePersona({ db }: Engine, id: string): Promise<store.WholePersona> {
  return found(await store.findPersona(db, id), 'persona', id);
}

export async function holdPersona<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T>> {
  const { key } = await requirePersona(engine, id);
  return found(await holdByKey(engine, key, work), 'persona', id);
}

/** Finishes a persona's step and does its writing, unless the step has moved or the persona is gone. */
export async function commitPersonaStep(
  engine: Engine,
  key: string,
  step: DueStep,
  work: Work<void>,
): Promise<DueStep[]> {
  const result = await holdByKey(engine, key, async (held) => {
    if (await store.finishStep(held.tx, step)) await work(held);
  });
  return result?.due ?? [];
}

export async function announce<T extends EventType>(
  held: HeldPersona,
  type: T,
  data: Omit<EventData<T>, 'personaId'>,
): Promise<void> {
  const { tx, now, persona } = held;
  const event = {
    id: newId('evt', now),
    type,
    at: now,
    personaKey: persona.key,
    conversationId: null,
    data: { personaId: persona.id, ...data },
  };
  held.due.push(...(await store.appendEvents(tx, [event], now)));
}

/** After a change to what waits are timed by. */
export async function retimeTurns({ tx, persona, now, due }: HeldPersona): Promise<void> {
  due.push(...(await store.wakeWaitingTurns(tx, persona.key, now)));
}
