import { type ImportSettings, type Persona, PersonaFile, type Result } from '@kith/contracts';
import { readCharacter } from '@kith/core';
import { addedFacts, addFacts } from '@kith/memory';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { requirePersona } from './hold.ts';
import { createPersona } from './personas.ts';

/** The whole file is read before anything is stored, and then stored in one transaction. */
export async function importPersona(
  engine: Engine,
  bytes: Uint8Array,
  settings: ImportSettings,
): Promise<Result<Persona & { warnings: string[] }>> {
  const { file, picture, warnings } = readCharacter(bytes, settings);
  const { kith: _, facts, ...described } = file;
  const distinct = new Map(facts.map((fact, index) => [fact.clientId ?? index, fact]));
  const { value, due } = await createPersona(
    engine,
    { ...described, generateImage: false },
    async ({ tx, persona, now }) => {
      const added = [...distinct.values()].map((fact) => ({
        ...fact,
        clientId: fact.clientId ?? null,
        about: 'persona' as const,
        origin: 'added',
        at: now,
      }));
      await addFacts(tx, persona.key, added, persona, now);
      if (picture) await store.saveImage(tx, persona.key, { mediaType: 'image/png', bytes: picture });
      persona.hasImage = picture !== null;
    },
  );
  return { value: { ...value, warnings }, due };
}

/** What the operator gave, and none of what was made from it or learned of users. */
export async function exportPersona(engine: Engine, id: string): Promise<PersonaFile> {
  const persona = await requirePersona(engine, id);
  const facts = (await addedFacts(engine.db, persona.key)).filter(({ until }) => until === null);
  const fields = Object.keys(PersonaFile.shape).filter((field) => field in persona) as (keyof store.WholePersona)[];
  return {
    kith: 1,
    ...Object.fromEntries(fields.map((field) => [field, persona[field]])),
    routine: persona.routineGiven ? persona.routine : null,
    facts: facts.map(({ text, topics, pinned, clientId }) => ({
      text,
      topics,
      pinned,
      clientId: clientId ?? undefined,
    })),
  } as PersonaFile;
}
