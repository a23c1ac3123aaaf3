// What has to follow when a persona is changed, restored or replaced.
import { isDeepStrictEqual } from 'node:util';
import { HOUR, type VersionCause } from '@kith/contracts';
import * as store from '@kith/store';
import { emitPersonaEvent, type LockedPersona, retimeTurns } from '../persona/lock.ts';
import { savePersona } from '../persona/version.ts';
import { dropGeneratedPlans } from '../schedule/days.ts';

/** Starts preparing the persona. A preparation that is under way then stores nothing. */
export async function startPreparing({ tx, persona, now, due }: LockedPersona): Promise<void> {
  due.push(...(await store.putStep(tx, { kind: 'prepare', subject: persona.key, dueAt: now, lane: 'live' })));
}

/** Gives the seed that a persona's days were planned by. After an edit, that is the old one until preparing ends. */
const plannedSeed = ({ madeFrom, seed }: store.WholePersona): string => madeFrom?.seed ?? seed;

/** A waiting turn's time depends on these, and on the plans. */
const TIMING = ['paused', 'budget', 'pace', 'timezone'] as const;

/** Brings plans, openers and waiting turns in line with what the locked persona is about to be. Call it before saving. */
export async function followChange(locked: LockedPersona, after: store.WholePersona): Promise<void> {
  const { tx, now, due, persona: before } = locked;
  const differs = (field: keyof store.WholePersona): boolean => !isDeepStrictEqual(before[field], after[field]);
  const outdatesPlans = differs('routine') || plannedSeed(before) !== plannedSeed(after);
  if (outdatesPlans) {
    await dropGeneratedPlans(locked);
    due.push(...(await store.hastenSteps(tx, before.key, ['plan'], now)));
  }
  if (after.openers && !before.openers) await store.startOpenerTimers(tx, before.key, now, 6 * HOUR);
  if (differs('timezone'))
    due.push(...(await store.retimeTriggersOfPersona(tx, { key: before.key, movedAt: now }, now)));
  if (outdatesPlans || TIMING.some(differs)) await retimeTurns(locked);
  if (differs('state') || (before.paused && !after.paused)) await store.wakeRunsOfPersona(tx, before.key, now);
}

interface Remaking {
  cause: VersionCause;
  restoredFrom?: number;
  /** Stores the facts, and whatever else the persona brings. */
  write(): Promise<void>;
}

/** Makes the locked persona another one whole, as a new version. It is prepared if its status says so. */
export async function remakePersona(
  locked: LockedPersona,
  after: store.WholePersona,
  { cause, restoredFrom, write }: Remaking,
): Promise<store.WholePersona> {
  const { tx, now, due, persona: before } = locked;
  // Saving no change stores the current version with its pins, while its facts are still there.
  await savePersona(locked, {});
  await followChange(locked, after);
  await write();
  const saved = await savePersona(locked, after, cause, restoredFrom);
  if (after.status === 'preparing') await startPreparing(locked);
  else if (before.status !== 'ready' || cause === 'imported') {
    await store.dropStep(tx, 'prepare', before.key);
    await emitPersonaEvent(locked, 'persona.ready', {});
    due.push(...(await store.hastenSteps(tx, before.key, ['plan', 'portrait'], now)));
  }
  return saved;
}
