import { KithError, type Persona, type PersonaFile, type Result } from '@kith/contracts';
import { type Character, type FileFact, factsIn, settingsIn, whyUnprepared } from '@kith/core';
import { renameSpace } from '@kith/memory';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { checkCollections, type Requester } from '../knowledge/attach.ts';
import { emitPersonaEvent, type LockedPersona, retimeTurns, withPersona } from '../persona/lock.ts';
import { toPersona } from '../persona/shown.ts';
import { checkVersion } from '../persona/version.ts';
import { remakePersona } from './effects.ts';
import { currentPlans, ownFacts } from './export.ts';
import { fromFile, plansIn } from './file-form.ts';
import { checkSettings, createPersona, personaExists } from './personas.ts';
import { factPieces, type Piece, picturePieces, stage } from './staging.ts';

export { exportPersona } from './export.ts';

/** A file whose facts and picture are stored under `key`, but for the last piece. */
interface Staged extends Pick<Character, 'file' | 'warnings'> {
  key: string;
  requester: Requester;
  image: store.ImageStart | undefined;
  writeLastPiece: Piece;
}

function create(engine: Engine, { file, key, requester, image, writeLastPiece }: Staged): Promise<Result<Persona>> {
  async function onCreate(locked: LockedPersona): Promise<void> {
    const { tx, persona } = locked;
    await writeLastPiece(tx);
    if (image) await store.saveImage(tx, key, image);
    persona.hasImage = image !== undefined;
    if (!file.generated) return;
    await store.updatePersona(tx, Object.assign(persona, fromFile(file)));
    await store.putPlans(tx, key, plansIn(file));
    if (persona.status === 'ready') await emitPersonaEvent(locked, 'persona.ready', {});
  }
  return createPersona(
    engine,
    { id: file.id, ...settingsIn(file), generateImage: false },
    { onCreate, key, ...requester },
  );
}

/** Gives the persona the staged facts. Its old ones move to a key that no persona has, where a step erases them. */
async function takeFacts({ tx, persona, now, due }: LockedPersona, { key, writeLastPiece }: Staged): Promise<void> {
  const discarded = newId('per', now);
  await writeLastPiece(tx);
  await renameSpace(tx, persona.key, discarded);
  await renameSpace(tx, key, persona.key);
  due.push(...(await store.putStep(tx, { kind: 'prepare', subject: discarded, dueAt: now, lane: 'background' })));
}

async function takeDays(locked: LockedPersona, { file, warnings }: Staged): Promise<void> {
  const { tx, persona, now } = locked;
  const plans = plansIn(file);
  const brought = new Set(plans.flatMap(({ date, blocks }) => (blocks ? date : [])));
  const old = await currentPlans(tx, persona, now, Number.MAX_SAFE_INTEGER);
  const lost = old.filter(({ date, generated }) => !generated && !brought.has(date));
  if (lost.length > 0) warnings.push(`Hand-written days that the file does not have were deleted: ${lost.length}.`);
  await store.deletePlans(
    tx,
    persona.key,
    old.map(({ date }) => date),
  );
  await store.putPlans(tx, persona.key, plans);
  await retimeTurns(locked);
}

function replace(engine: Engine, id: string, staged: Staged, ifVersion?: number[]): Promise<Result<Persona>> {
  return withPersona(engine, id, async (locked) => {
    checkVersion(locked, ifVersion);
    const { tx, persona } = locked;
    const { file, key, requester, image } = staged;
    await checkCollections(tx, file.collections, requester);
    async function write(): Promise<void> {
      await takeFacts(locked, staged);
      await takeDays(locked, staged);
      if (!image) return;
      await store.deleteImageParts(tx, persona.key);
      await store.moveImageParts(tx, key, persona.key);
      await store.saveImage(tx, persona.key, image);
    }
    const after = { ...persona, ...fromFile(file), hasImage: persona.hasImage || image !== undefined };
    return toPersona(await remakePersona(locked, after, { cause: 'imported', write }));
  });
}

/** Counts the facts that replacing a persona would lose for good. Those of its seed stay in its versions. */
async function countLost(engine: Engine, key: string, facts: FileFact[]): Promise<number> {
  const brought = new Set(facts.map(({ text }) => text.trim()));
  let lost = 0;
  for await (const { origin, text } of ownFacts(engine, key)) if (origin !== 'seed' && !brought.has(text)) lost++;
  return lost;
}

/** Names the pictures that a file lists and the persona lacks. A persona that is replaced keeps its gallery. */
async function missingPictures(
  { db }: Engine,
  { galleryNotIncluded = [] }: PersonaFile,
  key?: string,
): Promise<string[]> {
  const kept = key && galleryNotIncluded.length > 0 ? await store.listGallery(db, key) : [];
  return galleryNotIncluded.flatMap(({ name }) => (kept.some((picture) => picture.name === name) ? [] : name));
}

interface ImportOptions extends Requester {
  /** If the file's id is in use, that persona becomes as the file has it. */
  replace?: boolean;
  /** The persona to replace must be at one of these versions. */
  ifVersion?: number[] | undefined;
}

/** The persona appears, or is replaced, with all its facts or not at all. */
export async function importPersona(
  engine: Engine,
  { file, picture, warnings: ofReading }: Character,
  { replace: mayReplace = false, ifVersion, ...requester }: ImportOptions = {},
): Promise<Result<Persona & { warnings: string[] }>> {
  // These checks come before the facts are stored, which may take a while.
  await checkSettings(engine, settingsIn(file));
  await checkCollections(engine.db, file.collections, requester);
  const existing = file.id === undefined ? undefined : await store.findPersona(engine.db, file.id);
  if (existing && !mayReplace) throw personaExists(file.id);
  if (existing) checkVersion({ persona: existing }, ifVersion);
  else if (ifVersion)
    throw new KithError('version_conflict', 'If-Match names a version, and there is no such persona.');

  const facts = [...new Map(factsIn(file).map((fact, index) => [fact.clientId ?? index, fact])).values()];
  const warnings = [...ofReading];
  const why = file.generated && whyUnprepared(file);
  if (why) warnings.push(`${why}, so a model prepares it now, from what the file's \`generated\` section has.`);
  const lost = existing ? await countLost(engine, existing.key, facts) : 0;
  if (lost > 0) warnings.push(`Facts that the file does not have were deleted: ${lost}.`);
  const missing = await missingPictures(engine, file, existing?.key);
  if (missing.length > 0)
    warnings.push(`A file does not hold its gallery's pictures. Upload these again: ${missing.join(', ')}.`);

  const key = newId('per', engine.clock.now());
  const image = picture && picturePieces(key, picture);
  const pieces = [...factPieces(key, facts, file, engine.clock.now()), ...(image?.pieces ?? [])];
  const staged = {
    file,
    warnings,
    key,
    requester,
    image: image?.start,
    writeLastPiece: await stage(engine, key, pieces),
  };
  const { value, due } = await (existing ? replace(engine, existing.id, staged, ifVersion) : create(engine, staged));
  return { value: { ...value, warnings }, due };
}
