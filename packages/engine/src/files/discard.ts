import { type DueStep, type Instant, KithError, MINUTE } from '@kith/contracts';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import { storeAt } from './stores.ts';

export function discardAt(sql: store.Sql, fileId: string, dueAt: Instant): Promise<DueStep[]> {
  return store.putStep(sql, { kind: 'discard', subject: fileId, dueAt, lane: 'background' });
}

/** Removes a deleted file's bytes, and only then the row that says where they were. */
async function removeFile(engine: Engine, { id, location }: store.FileRow): Promise<void> {
  await (await storeAt(engine, location)).remove(id);
  await engine.db.together((sql) => [store.deleteFile(sql, id), store.dropStep(sql, 'discard', id)]);
}

/** Deletes a file that has no use, now. If this throws, the file's step does it later. */
export async function discardFile(engine: Engine, file: store.FileRow): Promise<void> {
  await store.markFileDeleted(engine.db, file.id);
  await removeFile(engine, file);
}

/** Runs the `discard` step, for a file that was deleted, abandoned or never used. It outwaits a store that is down. */
export async function discard(engine: Engine, step: DueStep): Promise<DueStep[]> {
  const { db, clock } = engine;
  const file = await db.transaction(async (tx) => {
    const [locked] = await store.lockFiles(tx, [step.subject]);
    // Giving a file a use deletes its step.
    if (!(await store.lockStep(tx, step))) return undefined;
    await (locked ? store.markFileDeleted(tx, locked.id) : store.finishStep(tx, step));
    return locked;
  });
  try {
    if (file) await thenRest(() => removeFile(engine, file));
    return [];
  } catch (error) {
    if (!(error instanceof KithError && error.code === 'file_store_unavailable')) throw error;
    return store.postponeStep(db, step, { dueAt: clock.now() + 5 * MINUTE, attempts: 0, detail: error.message });
  }
}
