// What leaves a collection is out of every search at once. The `purge` step then deletes it, a batch at a time.
import { type DueStep, HOUR, type Instant } from '@kith/contracts';
import { discardPassages, removePassages } from '@kith/memory';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import type { LockedCollection } from './lock.ts';

/** An upload that has not ended after this long has died with its process. */
const ABANDONED_AFTER = HOUR;

/** One transaction indexes, or takes out of the index, about this many characters. */
export const BATCH_CHARACTERS = 100_000;

/** Storing a passage takes about as long as indexing this many characters. */
export const ROW_COST = 100;

export function purgeLater(sql: store.Sql, collectionKey: string, dueAt: Instant): Promise<DueStep[]> {
  return store.putStep(sql, { kind: 'purge', subject: collectionKey, dueAt, lane: 'background' });
}

/** Makes sure that an upload which begins now is purged if it never ends. */
export async function expectUpload({ tx, collection, now }: LockedCollection): Promise<void> {
  await store.ensureStep(tx, {
    kind: 'purge',
    subject: collection.key,
    dueAt: now + ABANDONED_AFTER,
    lane: 'background',
  });
}

export async function dropVersion({ tx, now, due }: LockedCollection, version: store.DocumentVersion): Promise<void> {
  await store.saveDocumentVersion(tx, { ...version, state: 'dropped' });
  due.push(...(await purgeLater(tx, version.collectionKey, now)));
}

/** Removes the last batch of a version's stored passages, and gives the version as that leaves it. */
export async function removeBatch(tx: store.Sql, version: store.DocumentVersion): Promise<store.DocumentVersion> {
  const { collectionKey, firstPlace, stored, passages, characters } = version;
  const left = Math.max(0, stored - Math.ceil(BATCH_CHARACTERS / (characters / passages + ROW_COST)));
  await removePassages(tx, collectionKey, firstPlace + left, firstPlace + stored);
  const smaller = { ...version, stored: left };
  await store.saveDocumentVersion(tx, smaller);
  return smaller;
}

/** Deletes one batch of a deleted collection, and at last the collection itself. */
async function purgeCollection(tx: store.Sql, key: string): Promise<void> {
  if (await discardPassages(tx, key)) return;
  // An unread file may be large, so those go one at a time.
  for (const state of ['uploading', 'processing', 'dropped'] as const) {
    const version = await store.oldestVersion(tx, key, state);
    if (version) return store.deleteDocumentVersion(tx, version.key);
  }
  await store.deleteCollection(tx, key);
}

/** Deletes one batch, and gives the time at which there may be more, if there may. */
async function purgeBatch(tx: store.Sql, key: string, now: Instant): Promise<Instant | undefined> {
  const collection = await store.lockCollection(tx, key);
  if (!collection) return undefined;
  if (collection.id === null) return purgeCollection(tx, key).then(() => now);
  await store.dropStalledUploads(tx, key, now - ABANDONED_AFTER);
  const version = await store.versionToPurge(tx, key);
  if (version) {
    await (version.stored > 0 ? removeBatch(tx, version) : store.deleteDocumentVersion(tx, version.key));
    return now;
  }
  const upload = await store.oldestVersion(tx, key, 'uploading');
  return upload && upload.uploadedAt + ABANDONED_AFTER;
}

/** Runs the `purge` step. It ends under the collection's lock, so it cannot miss what is dropped meanwhile. */
export function purge({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  return thenRest(() =>
    db.transaction(async (tx) => {
      const dueAt = await purgeBatch(tx, step.subject, clock.now());
      if (dueAt !== undefined) return store.postponeStep(tx, step, { dueAt, attempts: 0 });
      await store.finishStep(tx, step);
      return [];
    }),
  );
}
