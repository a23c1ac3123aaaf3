import { isDeepStrictEqual } from 'node:util';
import { Config, Id, NewPersona, type Persona, parseRequest, SILENT } from '@kith/contracts';
import * as engine from '@kith/engine';
import type { Database } from '@kith/store';
import { z } from 'zod';
import { Settings } from './input.ts';
import type { PersonaOptions, Space } from './types.ts';

/** A persona keeps its engine without a clock, since each call gives its own time. */
export type EngineWithoutClock = Omit<engine.Engine, 'clock'>;

export function engineOn(
  db: Database,
  models: EngineWithoutClock['models'],
  options: PersonaOptions,
): EngineWithoutClock {
  const { specialDateProvider: provider, debug } = options;
  return {
    db,
    models,
    debug,
    random: Math.random,
    log: SILENT,
    specialDates: typeof provider === 'function' ? { listSpecialDates: provider } : provider,
    // A program decides for itself how fast it talks.
    config: Config.parse({ userMessagesPerMinute: 0, loopReplies: 0 }),
  };
}

const settingsIn = (options: PersonaOptions): [string, unknown][] =>
  Object.entries(options).filter(([name, value]) => name in Settings.shape && value !== undefined);

async function toSpace(kith: engine.Engine, persona: Persona): Promise<Space> {
  const { id, displayName, seed, biography, timezone, pace, createdAt, imageUrl } = persona;
  const profileImage = imageUrl ? await engine.getImage(kith, id) : null;
  return { id, displayName, seed, biography, timezone, pace, createdAt, profileImage };
}

export async function createSpace(
  kith: engine.Engine,
  displayName: string,
  seed: string,
  options: PersonaOptions,
): Promise<Space> {
  const described = {
    ...Object.fromEntries(settingsIn(options)),
    displayName,
    seed,
    generateImage: options.generateProfileImage,
  };
  return toSpace(kith, await engine.createInline(kith, parseRequest(NewPersona, described)));
}

/** Loads a stored persona. Settings in `options` that differ from the stored ones replace them. */
export async function loadSpace(kith: engine.Engine, spaceId: string, options: PersonaOptions): Promise<Space> {
  parseRequest(z.object({ spaceId: Id }), { spaceId });
  const stored = await engine.getPersona(kith, spaceId);
  const changes = settingsIn(options).filter(([name, value]) => !isDeepStrictEqual(value, Reflect.get(stored, name)));
  if (changes.length > 0)
    await engine.changePersona(kith, spaceId, parseRequest(Settings, Object.fromEntries(changes)));
  const persona = await engine.prepareInline(kith, spaceId);
  engine.observe(kith, 'persona.loaded', { personaId: persona.id, displayName: persona.displayName });
  return toSpace(kith, persona);
}
