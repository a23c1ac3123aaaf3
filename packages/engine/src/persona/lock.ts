import { type DueStep, type EventData, type EventType, found, type Instant, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { publishEvents } from '../webhooks/start.ts';

/** A persona under its lock. No conversation of the persona can change while it is locked. */
export interface LockedPersona {
  tx: store.Transaction;
  now: Instant;
  persona: store.WholePersona;
  due: DueStep[];
}

type Work<T> = (locked: LockedPersona) => Promise<T>;

function withPersonaByKey<T>(engine: Engine, key: string, work: Work<T>): Promise<Result<T> | undefined> {
  return engine.db.transaction(async (tx) => {
    const persona = await store.lockPersona(tx, key);
    if (!persona) return undefined;
    const locked: LockedPersona = { tx, now: engine.clock.now(), persona, due: [] };
    return { value: await work(locked), due: locked.due };
  });
}

export async function requirePersona({ db }: Engine, id: string): Promise<store.WholePersona> {
  return found(await store.findPersona(db, id), 'persona', id);
}

export async function withPersona<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T>> {
  const { key } = await requirePersona(engine, id);
  return found(await withPersonaByKey(engine, key, work), 'persona', id);
}

/** Finishes a persona's step and runs `work` under its lock, unless the step has moved or the persona is gone. */
export async function commitPersonaStep(
  engine: Engine,
  key: string,
  step: DueStep,
  work: Work<void>,
): Promise<DueStep[]> {
  const result = await withPersonaByKey(engine, key, async (locked) => {
    if (await store.finishStep(locked.tx, step)) await work(locked);
  });
  return result?.due ?? [];
}

export async function emitPersonaEvent<T extends EventType>(
  locked: LockedPersona,
  type: T,
  data: Omit<EventData<T>, 'personaId'>,
): Promise<void> {
  const { tx, now, persona } = locked;
  const event = {
    id: newId('evt', now),
    type,
    at: now,
    personaKey: persona.key,
    conversationId: null,
    data: { personaId: persona.id, ...data },
  };
  locked.due.push(...(await publishEvents(tx, [event], now)));
}

/** Wakes the persona's waiting turns to be timed again. Call it after a change to anything that their waits depend on. */
export async function retimeTurns({ tx, persona, now, due }: LockedPersona): Promise<void> {
  due.push(...(await store.wakeWaitingTurns(tx, persona.key, now)));
}
