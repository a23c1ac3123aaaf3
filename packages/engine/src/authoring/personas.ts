import { isDeepStrictEqual } from 'node:util';
import {
  type DueStep,
  invalidRequest,
  KithError,
  type NewPersona,
  type Persona,
  type PersonaChange,
  type Result,
} from '@kith/contracts';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import { eraseConversations } from '../conversation/erase.ts';
import { checkStateSchema } from '../conversation/state-schema.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { checkCollections, type Requester } from '../knowledge/attach.ts';
import { faultsInVariants } from '../models/variants.ts';
import { type LockedPersona, requirePersona, withPersona } from '../persona/lock.ts';
import { orderPortrait } from '../persona/portrait.ts';
import { toPersona } from '../persona/shown.ts';
import { checkVersion, savePersona, storeFirstVersion } from '../persona/version.ts';
import { leaveRooms } from '../rooms/cast.ts';
import { withChange } from './change.ts';
import { followChange, startPreparing } from './effects.ts';
import { sourceOf } from './file-form.ts';
import { eraseSomeFacts } from './staging.ts';

function checkModels(engine: Engine, persona: Pick<NewPersona, 'models' | 'budget' | 'variants'>): void {
  const all = [...engine.models.faultsIn(persona.models, persona.budget), ...faultsInVariants(engine, persona)];
  const faults = new Map(all.map((fault) => [fault.path + fault.message, fault]));
  if (faults.size > 0) throw invalidRequest([...faults.values()]);
}

/** Refuses a persona whose models or state schema Kith cannot work with. */
export async function checkSettings(
  engine: Engine,
  persona: Pick<NewPersona, 'models' | 'budget' | 'variants' | 'state'>,
): Promise<void> {
  checkModels(engine, persona);
  if (persona.state) await checkStateSchema(persona.state);
}

export const personaExists = (id: string | undefined): KithError =>
  new KithError('persona_exists', `A persona with the id ${JSON.stringify(id)} exists.`);

interface CreateOptions extends Requester {
  /** Adds to the new persona in the transaction that creates it. */
  onCreate?: (locked: LockedPersona) => Promise<void>;
  /** The persona's key, if the caller has stored something under it already. */
  key?: string;
}

/** Creates a persona and starts preparing it. */
export async function createPersona(
  engine: Engine,
  { id, routine, generateImage, ...settings }: NewPersona,
  { onCreate, key = newId('per', engine.clock.now()), ...requester }: CreateOptions = {},
): Promise<Result<Persona>> {
  await checkSettings(engine, settings);
  const now = engine.clock.now();
  const unprepared = {
    status: 'preparing',
    failure: null,
    madeStyle: {},
    madeExamples: [] as [],
    madeFrom: null,
    hasImage: false,
    planningAhead: false,
  } as const;
  const persona: store.WholePersona = {
    key,
    id: id ?? key,
    version: 1,
    ...settings,
    ...unprepared,
    routine: routine ?? [],
    routineGiven: routine !== null,
    biographyGiven: settings.biography !== null,
    paused: false,
    createdAt: now,
  };
  return engine.db.transaction(async (tx) => {
    await checkCollections(tx, persona.collections, requester);
    if (!(await store.insertPersona(tx, persona))) throw personaExists(id);
    const locked: LockedPersona = { tx, now, persona, due: [] };
    await onCreate?.(locked);
    await storeFirstVersion(locked);
    if (persona.status === 'preparing') await startPreparing(locked);
    if (generateImage) await orderPortrait(engine, locked);
    return { value: toPersona(persona), due: locked.due };
  });
}

export async function getPersona(engine: Engine, id: string): Promise<Persona> {
  return toPersona(await requirePersona(engine, id));
}

/**
 * Tells whether a change makes it necessary to prepare the persona again. A new name does so only while preparing is
 * under way.
 */
function isRewritten(before: store.WholePersona, after: store.WholePersona): boolean {
  const renamedMidway = before.status === 'preparing' && after.displayName !== before.displayName;
  return renamedMidway || after.seed !== before.seed || !isDeepStrictEqual(after.hints, before.hints);
}

/** Changes a persona. With `ifVersion`, it must be at one of those. */
export async function changePersona(
  engine: Engine,
  id: string,
  change: PersonaChange,
  ifVersion?: number[],
  requester: Requester = {},
): Promise<Result<Persona>> {
  if (change.state) await checkStateSchema(change.state);
  return withPersona(engine, id, async (locked) => {
    checkVersion(locked, ifVersion);
    const { persona: before } = locked;
    const persona = withChange(before, change);
    if (change.models || change.budget || change.variants) checkModels(engine, persona);
    await checkCollections(locked.tx, change.collections ?? [], requester);

    const triedAgain = before.status === 'failed' && (change.seed !== undefined || change.models !== undefined);
    const handedBack =
      (before.routineGiven && !persona.routineGiven) || (before.biographyGiven && !persona.biographyGiven);
    if (isRewritten(before, persona) || triedAgain || handedBack) {
      // What was made stays until it is revised, so a model that fails takes nothing away.
      const madeFrom = before.status === 'ready' ? sourceOf(before) : before.madeFrom;
      Object.assign(persona, { status: 'preparing', failure: null, madeFrom });
      await startPreparing(locked);
    }
    await followChange(locked, persona);
    return toPersona(await savePersona(locked, persona));
  });
}

/** Tries a failed preparation again. One that is under way goes on, and is not started a second time. */
export function preparePersona(engine: Engine, id: string): Promise<Result<Persona>> {
  return withPersona(engine, id, async (locked) => {
    const { persona } = locked;
    if (persona.status === 'ready')
      throw new KithError('already_prepared', 'The persona is ready. A new seed or new hints prepare it again.');
    if (persona.status === 'preparing') return toPersona(persona);
    await startPreparing(locked);
    return toPersona(await savePersona(locked, { status: 'preparing', failure: null }));
  });
}

const ERASE_AT_ONCE = 200;

/**
 * Deletes a persona. Its conversations and facts go in batches, so that no transaction runs long, and the persona
 * exists until the last batch.
 */
export async function deletePersona(engine: Engine, id: string): Promise<Result<void>> {
  const due: DueStep[] = [];
  for (let gone = false; !gone; ) {
    due.push(...(await leaveRooms(engine, (await requirePersona(engine, id)).key)));
    const batch = await thenRest(() =>
      withPersona(engine, id, async ({ tx, persona, now }) => {
        if ((await store.roomKeysOfPersona(tx, persona.key, 1)).length > 0) return false;
        const conversations = await store.conversationIdsOf(tx, persona.key, ERASE_AT_ONCE);
        await eraseConversations(tx, conversations);
        if (conversations.length === ERASE_AT_ONCE || !(await eraseSomeFacts(tx, persona.key, now))) return false;
        await store.deletePersona(tx, persona.key);
        return true;
      }),
    );
    gone = batch.value;
  }
  return { value: undefined, due };
}
