import { type Persona, PersonaFile, type Result } from '@kith/contracts';
import { type Character, checkExportSize } from '@kith/core';
import { addedFacts } from '@kith/memory';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { type LockedPersona, requirePersona } from '../persona/lock.ts';
import { checkModels, createPersona, personaExists } from './personas.ts';
import { factPieces, picturePieces, stage } from './staging.ts';

/** The persona appears with all its facts, or not at all. */
export async function importPersona(
  engine: Engine,
  { file, picture, warnings }: Character,
): Promise<Result<Persona & { warnings: string[] }>> {
  const { kith: _, facts, ...described } = file;
  // Creating the persona checks these too, but only after its facts have been stored.
  checkModels(engine, described);
  if (file.id !== undefined && (await store.findPersona(engine.db, file.id))) throw personaExists(file.id);

  const key = newId('per', engine.clock.now());
  const distinct = new Map(facts.map((fact, index) => [fact.clientId ?? index, fact]));
  const image = picture && picturePieces(key, picture);
  const pieces = [...factPieces(key, [...distinct.values()], described, engine.clock.now()), ...(image?.pieces ?? [])];
  const writeLastPiece = await stage(engine, key, pieces);
  async function onCreate({ tx, persona }: LockedPersona): Promise<void> {
    await writeLastPiece(tx);
    if (image) await store.saveImage(tx, key, image.start);
    persona.hasImage = picture !== null;
  }
  const { value, due } = await createPersona(engine, { ...described, generateImage: false }, { onCreate, key });
  return { value: { ...value, warnings }, due };
}

const READ_AT_ONCE = 50;

/** Reads the persona's added facts in short queries, and stops with an error once they would not fit in a file. */
async function lastingFacts({ db }: Engine, key: string): Promise<PersonaFile['facts']> {
  const facts: PersonaFile['facts'] = [];
  let size = 0;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    const page = await thenRest(() => addedFacts(db, key, from, READ_AT_ONCE));
    for (const { text, topics, pinned, clientId } of page.filter(({ until }) => until === null)) {
      facts.push({ text, topics, pinned, clientId: clientId ?? undefined });
      size += text.length;
    }
    checkExportSize(facts.length, size);
    after = page[READ_AT_ONCE - 1]?.ordinal;
  }
  return facts;
}

/** What the operator gave, and none of what was made from it or learned of users. */
export async function exportPersona(engine: Engine, id: string): Promise<PersonaFile> {
  const persona = await requirePersona(engine, id);
  const fields = Object.keys(PersonaFile.shape).filter((field) => field in persona) as (keyof store.WholePersona)[];
  return {
    kith: 1,
    ...Object.fromEntries(fields.map((field) => [field, persona[field]])),
    routine: persona.routineGiven ? persona.routine : null,
    facts: await lastingFacts(engine, persona.key),
  } as PersonaFile;
}
