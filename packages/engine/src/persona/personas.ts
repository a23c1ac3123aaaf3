import {
  type DueStep,
  type Instant,
  invalidRequest,
  iso,
  KithError,
  type ModelChoices,
  type NewPersona,
  type Page,
  type Persona,
  type PersonaChange,
  type Result,
} from '@kith/contracts';
import { localTime } from '@kith/core';
import { deleteSpaces } from '@kith/memory';
import * as store from '@kith/store';
import { eraseConversations } from '../conversation/conversations.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { ID_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';
import { holdPersona, requirePersona, retimeTurns } from './hold.ts';

function toPersona({ key: _key, routineGiven: _given, createdAt, ...shown }: store.WholePersona): Persona {
  return { ...shown, createdAt: iso(createdAt) };
}

function checkModels({ models }: Engine, choices: ModelChoices | undefined): void {
  const faults = models.faultsIn(choices ?? {});
  if (faults.length > 0) throw invalidRequest(faults);
}

function startPreparing(tx: store.Transaction, key: string, now: Instant): Promise<DueStep[]> {
  return store.putStep(tx, { kind: 'prepare', subject: key, dueAt: now, lane: 'live' });
}

export async function createPersona(
  engine: Engine,
  { id, routine, ...settings }: NewPersona,
): Promise<Result<Persona>> {
  checkModels(engine, settings.models);
  const now = engine.clock.now();
  const key = newId('per', now);
  const persona: store.WholePersona = {
    key,
    id: id ?? key,
    status: 'preparing',
    failure: null,
    ...settings,
    biography: null,
    routine: routine ?? [],
    routineGiven: routine !== null,
    paused: false,
    createdAt: now,
  };
  return engine.db.transaction(async (tx) => {
    if (!(await store.insertPersona(tx, persona)))
      throw new KithError('persona_exists', `A persona with the id ${JSON.stringify(id)} exists.`);
    return { value: toPersona(persona), due: await startPreparing(tx, key, now) };
  });
}

export async function getPersona(engine: Engine, id: string): Promise<Persona> {
  return toPersona(await requirePersona(engine, id));
}

export async function listPersonas({ db }: Engine, { cursor, limit }: PageQuery): Promise<Page<Persona>> {
  const rows = await store.listPersonas(db, readCursor(cursor, ID_CURSOR) ?? '', limit + 1);
  return toPage(rows, limit, (row) => row.key, toPersona);
}

export function changePersona(
  engine: Engine,
  id: string,
  { routine, ...change }: PersonaChange,
): Promise<Result<Persona>> {
  checkModels(engine, change.models);
  return holdPersona(engine, id, async (held) => {
    const { tx, now, persona: before } = held;
    const persona = { ...before, ...change } as store.WholePersona;
    if (routine !== undefined)
      Object.assign(persona, { routine: routine ?? before.routine, routineGiven: routine !== null });

    const rewritten = persona.seed !== before.seed || persona.displayName !== before.displayName;
    const triedAgain = before.status === 'failed' && (change.seed !== undefined || change.models !== undefined);
    if (rewritten || triedAgain || (routine === null && before.routineGiven)) {
      Object.assign(persona, { status: 'preparing', failure: null, biography: null });
      held.due.push(...(await startPreparing(tx, persona.key, now)));
    }
    if (routine && JSON.stringify(routine) !== JSON.stringify(before.routine)) {
      await store.deleteGeneratedPlans(tx, persona.key, localTime(now, persona.timezone).date);
      await store.cancelStep(tx, 'plan', persona.key);
    }
    await store.updatePersona(tx, persona);
    if (routine || change.paused !== undefined || change.budget !== undefined || change.pace || change.timezone)
      await retimeTurns(held);
    return toPersona(persona);
  });
}

const ERASE_AT_ONCE = 200;

/** A persona with many users goes in batches, so that no transaction runs long. It exists until the last one. */
export async function deletePersona(engine: Engine, id: string): Promise<void> {
  for (let gone = false; !gone; ) {
    const batch = await holdPersona(engine, id, async ({ tx, persona }) => {
      const conversations = await store.conversationIdsOf(tx, persona.key, ERASE_AT_ONCE);
      await eraseConversations(tx, conversations);
      if (conversations.length === ERASE_AT_ONCE) return false;
      await store.deletePersona(tx, persona.key);
      await deleteSpaces(tx, [persona.key]);
      return true;
    });
    gone = batch.value;
  }
}
