import { createHash } from 'node:crypto';
import { type Document, found, iso, KithError, LIMITS, type Page, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { type PageQuery, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';
import { requireCollection } from './collections.ts';
import { isFaultOfFile } from './ingest.ts';
import { type LockedCollection, withCollection } from './lock.ts';
import { dropVersion, expectUpload } from './purge.ts';

const PART_BYTES = 2 ** 20;

const UNREAD = {
  failure: null,
  format: null,
  firstPlace: 0,
  passages: 0,
  lorePassages: 0,
  characters: 0,
  stored: 0,
  embedded: 0,
  embeddedWith: null,
};

const uploadOf = ({
  size,
  sha256,
  uploadedAt,
}: store.DocumentVersion): Pick<Document, 'size' | 'sha256' | 'uploadedAt'> => ({
  size,
  sha256,
  uploadedAt: iso(uploadedAt),
});

function newestOf({ name, inUse, newer }: store.DocumentRow): store.DocumentVersion {
  const newest = newer ?? inUse;
  if (!newest) throw new KithError('document_not_found', `There is no document named ${JSON.stringify(name)}.`);
  return newest;
}

function toDocument(collectionId: string, row: store.DocumentRow): Document {
  const { name, inUse, newer } = row;
  const newest = newestOf(row);
  return {
    name,
    collectionId,
    status: newer ? (newer.failure ? 'failed' : 'processing') : 'ready',
    progress: newest.failure ? 0 : newest.stored / Math.max(1, newest.passages),
    failure: newest.failure,
    ...uploadOf(newest),
    inUse: inUse?.format
      ? { ...uploadOf(inUse), format: inUse.format, passages: inUse.passages, warnings: inUse.warnings }
      : null,
  };
}

export async function getDocument(engine: Engine, id: string, name: string): Promise<Document> {
  const { key } = await requireCollection(engine, id);
  return toDocument(id, await store.findDocument(engine.db, key, name));
}

export async function listDocuments(engine: Engine, id: string, { cursor, limit }: PageQuery): Promise<Page<Document>> {
  const { key } = await requireCollection(engine, id);
  const rows = await store.listDocuments(engine.db, key, readCursor(cursor, TEXT_CURSOR) ?? '', limit + 1);
  return toPage(
    rows,
    limit,
    ({ name }) => name,
    (row) => toDocument(id, row),
  );
}

/** Drops an upload that is not in use. If it is being read, the step starts anew, and its attempts count against no other file. */
async function dropNewer(locked: LockedCollection, { newer }: store.DocumentRow): Promise<void> {
  if (!newer) return;
  const { tx, collection, now, due } = locked;
  if ((await store.oldestVersion(tx, collection.key, 'processing'))?.key === newer.key)
    due.push(...(await store.hastenSteps(tx, collection.key, ['ingest'], now)));
  await dropVersion(locked, newer);
}

export async function deleteDocument(engine: Engine, id: string, name: string): Promise<Result<void>> {
  const { key } = await requireCollection(engine, id);
  const deleted = await withCollection(engine, key, async (locked) => {
    const document = await store.findDocument(locked.tx, key, name);
    newestOf(document);
    await dropNewer(locked, document);
    if (document.inUse) await dropVersion(locked, document.inUse);
  });
  return found(deleted, 'collection', id);
}

/** Gives the document if these bytes need no reading, since they have been read or are about to be. */
async function withKnownBytes(
  locked: LockedCollection,
  document: store.DocumentRow,
  sha256: string,
): Promise<store.DocumentRow | undefined> {
  const { inUse, newer } = document;
  if (newer?.sha256 === sha256 && (!newer.failure || isFaultOfFile(newer.failure))) return document;
  if (inUse?.sha256 !== sha256) return undefined;
  await dropNewer(locked, document);
  return { ...document, newer: undefined };
}

async function checkRoom(
  { tx, collection: { id } }: LockedCollection,
  { inUse, newer }: store.DocumentRow,
): Promise<void> {
  if (inUse ?? newer) return;
  const [counted] = await store.listCollections(tx, { id }, 1);
  if ((counted?.documents ?? 0) >= LIMITS.documents)
    throw new KithError(
      'collection_full',
      `A collection takes up to ${LIMITS.documents} documents. Delete some, or use another collection.`,
    );
}

/** Records an upload whose bytes are about to be stored. Gives the document in its place if there is nothing to store. */
async function beginUpload(
  locked: LockedCollection,
  version: store.DocumentVersion,
): Promise<store.DocumentRow | undefined> {
  const document = await store.findDocument(locked.tx, version.collectionKey, version.name);
  const known = await withKnownBytes(locked, document, version.sha256);
  if (known) return known;
  await checkRoom(locked, document);
  await store.saveDocumentVersion(locked.tx, version);
  await expectUpload(locked);
  return undefined;
}

/** Makes a stored upload its document's newest version, and has it read. */
async function endUpload(locked: LockedCollection, version: store.DocumentVersion): Promise<store.DocumentRow> {
  const { tx, collection, now, due } = locked;
  if ((await store.findDocumentVersion(tx, version.key))?.state !== 'uploading')
    throw new KithError('unavailable', 'The upload stalled, and was undone. Send the file again.');
  const document = await store.findDocument(tx, collection.key, version.name);
  await checkRoom(locked, document);
  await dropNewer(locked, document);
  const newer = { ...version, state: 'processing' as const };
  await store.saveDocumentVersion(tx, newer);
  due.push(
    ...(await store.ensureStep(tx, { kind: 'ingest', subject: collection.key, dueAt: now, lane: 'background' })),
  );
  return { ...document, newer };
}

/** Stores a file in short pieces, for the `ingest` step to read. The version in use stays until that has ended well. */
export async function putDocument(
  engine: Engine,
  id: string,
  name: string,
  bytes: Uint8Array,
): Promise<Result<Document>> {
  const { db, clock } = engine;
  const { key: collectionKey } = await requireCollection(engine, id);
  const parts = Array.from({ length: Math.ceil(bytes.length / PART_BYTES) }, (_, at) =>
    bytes.subarray(at * PART_BYTES, (at + 1) * PART_BYTES),
  );
  const hash = createHash('sha256');
  for (const part of parts) await thenRest(async () => hash.update(part));
  const version: store.DocumentVersion = {
    ...UNREAD,
    key: newId('doc', clock.now()),
    collectionKey,
    name,
    state: 'uploading',
    size: bytes.length,
    sha256: hash.digest('hex'),
    uploadedAt: clock.now(),
    warnings: [],
  };

  const begun = found(
    await withCollection(engine, collectionKey, (locked) => beginUpload(locked, version)),
    'collection',
    id,
  );
  if (begun.value) return { value: toDocument(id, begun.value), due: begun.due };
  for (const [number, part] of parts.entries())
    if (!(await thenRest(() => store.insertUploadPart(db, version.key, number, part)))) break;
  const ended = found(
    await withCollection(engine, collectionKey, (locked) => endUpload(locked, version)),
    'collection',
    id,
  );
  return { value: toDocument(id, ended.value), due: ended.due };
}
