// The `ingest` step reads a collection's uploads, one at a time and oldest first. A version's passages go into the index
// at places that searches skip, until one transaction puts the version in use. Each transaction starts from what is
// stored, so the step can die anywhere, and two copies of it can run at once.
import { setImmediate as yieldThread } from 'node:timers/promises';
import { type DueStep, type EventData, LIMITS } from '@kith/contracts';
import { DocumentError, type DocumentPassage, type ReadDocument, readDocument } from '@kith/documents';
import { addPassages, type NewPassage, passageTerms, reservePlaces, withHeading } from '@kith/memory';
import * as store from '@kith/store';
import { inBatches, thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import type { Failure } from '../step.ts';
import { publishEvents } from '../webhooks/start.ts';
import { embedPassagesLater } from './embed.ts';
import { type LockedCollection, withCollection } from './lock.ts';
import { BATCH_CHARACTERS, dropVersion, purgeLater, ROW_COST, removeBatch } from './purge.ts';

type Version = store.DocumentVersion;

/** Tells whether the same bytes would fail again. A crash or a full collection may pass, and so may a lack of time or memory. */
export const isFaultOfFile = ({ code }: Failure): boolean =>
  code.startsWith('document_') && code !== 'document_too_large';

const isLore = ({ lore, constant }: DocumentPassage): boolean => lore !== null || constant;

const costOf = (passage: DocumentPassage): number => withHeading(passage).length + ROW_COST;

/** What a file was read as. Lore comes last, so that a turn's search can skip it as one range of places. */
type Contents = Pick<Version, 'format' | 'warnings' | 'passages' | 'lorePassages' | 'characters'>;

function arranged({ format, warnings, passages }: ReadDocument): { contents: Contents; passages: DocumentPassage[] } {
  const lore = passages.filter(isLore);
  const characters = passages.reduce((sum, { text, heading }) => sum + text.length + (heading?.length ?? 0), 0);
  return {
    contents: { format, warnings, passages: passages.length, lorePassages: lore.length, characters },
    passages: passages.filter((passage) => !isLore(passage)).concat(lore),
  };
}

/** Gives a version's file, or undefined if it has been purged or read meanwhile. */
async function bytesOf({ db }: Engine, { key, size }: Version): Promise<Uint8Array | undefined> {
  const bytes = new Uint8Array(size);
  for (let [number, filled] = [0, 0]; filled < size; number++) {
    const part = await thenRest(() => store.findUploadPart(db, key, number));
    if (!part) return undefined;
    bytes.set(part, filled);
    filled += part.length;
  }
  return bytes;
}

/** Runs `work` on a version as it is now. Gives undefined if it is no longer being processed. */
async function whileProcessing<T>(
  engine: Engine,
  { collectionKey, key }: Version,
  work: (locked: LockedCollection, current: Version) => Promise<T>,
): Promise<{ value: T | undefined; due: DueStep[] }> {
  const result = await withCollection(engine, collectionKey, async (locked) => {
    const current = await store.findDocumentVersion(locked.tx, key);
    return current?.state === 'processing' ? work(locked, current) : undefined;
  });
  return result ?? { value: undefined, due: [] };
}

/** The event belongs to no persona, so only unbound keys and endpoints get it. */
async function emitDocumentEvent<Type extends 'document.ready' | 'document.failed'>(
  { tx, now, due, collection }: LockedCollection,
  type: Type,
  { name, sha256 }: Version,
  more: Omit<EventData<Type>, 'collectionId' | 'document' | 'sha256'>,
): Promise<void> {
  const data = { collectionId: collection.id, document: name, sha256, ...more };
  const event = { id: newId('evt', now), type, at: now, personaKey: null, conversationId: null, data };
  due.push(...(await publishEvents(tx, [event], now)));
}

async function fail(locked: LockedCollection, version: Version, { code, detail }: Failure): Promise<undefined> {
  const { tx, now, due } = locked;
  await store.saveDocumentVersion(tx, { ...version, state: 'failed', failure: { code, detail } });
  await store.deleteUploadParts(tx, version.key);
  if (version.stored > 0) due.push(...(await purgeLater(tx, version.collectionKey, now)));
  await emitDocumentEvent(locked, 'document.failed', version, { code, detail });
  return undefined;
}

/** Gives a version its places, or fails it if the collection has no room. */
async function reserve(locked: LockedCollection, version: Version, contents: Contents): Promise<Version | undefined> {
  const { tx, collection } = locked;
  const [[counted], { inUse }] = await Promise.all([
    store.listCollections(tx, { id: collection.id }, 1),
    store.findDocument(tx, collection.key, version.name),
  ]);
  const total = (counted?.passages ?? 0) - (inUse?.passages ?? 0) + contents.passages;
  if (total > LIMITS.passages) {
    const detail = `The collection would have ${total} passages, and the limit is ${LIMITS.passages}. Delete documents, or use another collection.`;
    return fail(locked, version, { code: 'collection_full', detail });
  }
  const placed = { ...version, ...contents, firstPlace: await reservePlaces(tx, collection.key, contents.passages) };
  await store.saveDocumentVersion(tx, placed);
  return placed;
}

/** Puts a version in use, in place of the one that was. */
async function swap(locked: LockedCollection, engine: Engine, version: Version): Promise<undefined> {
  const { tx, now, due, collection } = locked;
  const { inUse } = await store.findDocument(tx, collection.key, version.name);
  if (inUse) await dropVersion(locked, inUse);
  await store.saveDocumentVersion(tx, { ...version, state: 'ready' });
  await store.deleteUploadParts(tx, version.key);
  await store.markEmbedded(tx, collection.key, null);
  due.push(...(await embedPassagesLater(tx, engine, collection.key, now)));
  await emitDocumentEvent(locked, 'document.ready', version, {
    passages: version.passages,
    warnings: version.warnings,
  });
  return undefined;
}

/** Gives the batch that starts at a passage, with its terms. Other work gets the thread in between. */
async function batchFrom(passages: DocumentPassage[], start: number, locale: string): Promise<NewPassage[]> {
  let end = start;
  for (let cost = 0; end < passages.length && cost < BATCH_CHARACTERS; end++)
    cost += costOf(passages[end] as DocumentPassage);
  const batch: NewPassage[] = [];
  for (const piece of inBatches(passages.slice(start, end), costOf)) {
    batch.push(...piece.map((passage) => ({ ...passage, terms: passageTerms(passage, locale) })));
    await yieldThread();
  }
  return batch;
}

/** Stores what a file was read as, and puts it in use, unless a newer upload or a deletion comes first. */
async function storeVersion(
  engine: Engine,
  upload: Version,
  read: ReadDocument,
  locale: string,
  signal: AbortSignal | undefined,
): Promise<DueStep[]> {
  const { contents, passages } = arranged(read);
  const isPlaced = (version: Version): boolean =>
    version.passages === contents.passages && version.characters === contents.characters;

  /** Takes a version one transaction further. `batch` is stored only if it is the one that comes next. */
  async function advance(
    locked: LockedCollection,
    version: Version,
    start: number,
    batch: NewPassage[],
  ): Promise<Version | undefined> {
    const { tx } = locked;
    // Passages that another release of Kith has cut otherwise are taken out first.
    if (!isPlaced(version)) return version.stored > 0 ? removeBatch(tx, version) : reserve(locked, version, contents);
    if (version.stored === version.passages) return swap(locked, engine, version);
    if (version.stored !== start || batch.length === 0) return version;
    await addPassages(tx, version.collectionKey, version.key, version.firstPlace + start, batch);
    const further = { ...version, stored: start + batch.length };
    await store.saveDocumentVersion(tx, further);
    return further;
  }

  for (let [start, batch] = [0, [] as NewPassage[]]; ; ) {
    signal?.throwIfAborted();
    const end = start + batch.length;
    // The next batch is prepared while the database stores this one.
    const [{ value: version, due }, next] = await Promise.all([
      thenRest(() => whileProcessing(engine, upload, (locked, current) => advance(locked, current, start, batch))),
      batchFrom(passages, end, locale),
    ]);
    if (!version) return due;
    [start, batch] = [version.stored, version.stored === end ? next : []];
  }
}

async function ingestVersion(
  engine: Engine,
  version: Version,
  locale: string,
  signal: AbortSignal | undefined,
): Promise<DueStep[]> {
  const bytes = await bytesOf(engine, version);
  if (!bytes) return [];
  try {
    return await storeVersion(engine, version, await readDocument(version.name, bytes, signal), locale, signal);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const failure = { code: error.code, detail: error.message };
    return (await whileProcessing(engine, version, (locked, current) => fail(locked, current, failure))).due;
  }
}

/** Has the step come back if an upload waits, and else ends it. The lock keeps it from missing one that arrives now. */
function goOn({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const collection = await store.lockCollection(tx, step.subject);
    if (collection?.id && (await store.oldestVersion(tx, step.subject, 'processing')))
      return store.postponeStep(tx, step, { dueAt: clock.now(), attempts: 0 });
    await store.finishStep(tx, step);
    return [];
  });
}

export async function ingest(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const [collection, version] = await engine.db.together((sql) => [
    store.findCollectionByKey(sql, step.subject),
    store.oldestVersion(sql, step.subject, 'processing'),
  ]);
  const due = collection?.id && version ? await ingestVersion(engine, version, collection.locale, signal) : [];
  return [...due, ...(await goOn(engine, step))];
}

/** Fails the upload that the step kept crashing on, and goes on with the next. */
export async function failIngesting(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  const failed = await withCollection(engine, step.subject, async (locked) => {
    const { tx, now, due } = locked;
    const next = await store.postponeStep(tx, step, { dueAt: now, attempts: 0 });
    const version = next.length > 0 && (await store.oldestVersion(tx, step.subject, 'processing'));
    if (version) await fail(locked, version, failure);
    due.push(...next);
  });
  return failed?.due ?? goOn(engine, step);
}
