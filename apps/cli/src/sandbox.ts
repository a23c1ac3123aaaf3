import { type Instant, SILENT } from '@kith/contracts';
import type { Character } from '@kith/core';
import { type JumpingEngine, ManualClock, MIGRATION_TOOLS } from '@kith/engine';
import type { Settings } from '@kith/runtime';
import { createDatabase, migrate, openEmbedded } from '@kith/store';
import { oneLine } from './terminal.ts';

/**
 * Opens an engine with the real steps and the configured models, with no queue, on a database that is never written to
 * disk.
 */
export async function openSandbox({ config, models }: Settings, now: Instant): Promise<JumpingEngine> {
  console.error('Setting up a throwaway database...');
  const db = createDatabase(await openEmbedded());
  await migrate(db, MIGRATION_TOOLS);
  return { db, config, models, log: SILENT, random: Math.random, clock: new ManualClock(now) };
}

/** Takes a character's collections off, with a warning, since a sandbox has none. */
function withoutCollections(character: Character): Character {
  const { file, warnings } = character;
  if (file.collections.length === 0) return character;
  const warning = `It is played without its collections: ${oneLine(file.collections.join(', '))}.`;
  return { ...character, file: { ...file, collections: [] }, warnings: [...warnings, warning] };
}

/** Has a character send only text, with a warning, since nobody would see the files that it paid for. */
function withoutMedia(character: Character): Character {
  const { galleryNotIncluded: _gallery, ...file } = character.file;
  const { voice, pictures, ...media } = file.media;
  const warnings = voice || pictures ? ['It is played without voice notes and pictures.'] : [];
  return { ...character, file: { ...file, media }, warnings: [...character.warnings, ...warnings] };
}

/** Takes off a character what a sandbox cannot play. Its warnings say what that was. */
export const forSandbox = (character: Character): Character => withoutMedia(withoutCollections(character));
