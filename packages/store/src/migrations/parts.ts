import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@kith/contracts';
import type { Database, Transaction } from '../database/database.ts';
import { codeOf } from '../driver/index.ts';
import { buildIndexConcurrently, buildIndexInside } from './indexes.ts';
import { lockLedger, readPart, savePart } from './ledger.ts';
import type { MigrationTools, Part } from './migration.ts';

/**
 * While a statement waits for a table, every query on that table waits behind it. So a migration gives way after this
 * long, and tries again.
 */
const LOCK_WAIT_MS = 1000;
const LOCK_TRIES = 150;
const REPORT_EVERY_MS = 10_000;

/**
 * Runs a change, an index or one batch of a backfill, records it, and tells whether the part is done. The caller must
 * have locked the ledger.
 */
export async function advancePart(
  tx: Transaction,
  version: number,
  part: Part,
  tools: MigrationTools,
): Promise<boolean> {
  const { done, lastKey } = await readPart(tx, version, part);
  if (done) return true;
  let nextKey: string | undefined;
  if ('backfill' in part) nextKey = await part.backfill(tx, lastKey, tools);
  else if ('indexOn' in part) await buildIndexInside(tx, part);
  else if (typeof part.change === 'string') await tx.connection.query(part.change);
  else await part.change(tx);
  if (nextKey === lastKey) throw new Error(`The backfill does not get past the key "${lastKey}"`);
  await savePart(tx, version, part, nextKey);
  return nextKey === undefined;
}

const isLockTimeout = (error: unknown): boolean =>
  codeOf(error) === '55P03' || (error instanceof Error && codeOf(error.cause) === '55P03');

/**
 * Runs `work` in a transaction under the migrations' lock. It gives way at a locked table and tries again, so that
 * running processes do not queue behind it.
 */
export async function withLedger<T>(db: Database, log: Log, work: (tx: Transaction) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.transaction(async (tx) => {
        await lockLedger(tx);
        await tx.query(`set local lock_timeout = ${LOCK_WAIT_MS}`);
        return work(tx);
      });
    } catch (error) {
      if (!isLockTimeout(error)) throw error;
      if (attempt === LOCK_TRIES) throw new Error('a long transaction, such as an export, keeps a table locked');
      if (attempt === 1) log.warn({}, 'A migration waits for a table that another transaction has locked');
      await sleep(LOCK_WAIT_MS);
    }
  }
}

/** Finishes a part on a database that may be in use. Several processes may do so at once, and any may be killed. */
export async function finishPart(
  db: Database,
  version: number,
  part: Part,
  tools: MigrationTools,
  log: Log,
): Promise<void> {
  log.info({ version, part: part.name }, 'Migrating the database');
  if ('indexOn' in part) return buildIndexConcurrently(db, version, part);
  let reportedAt = Date.now();
  for (let batches = 1; !(await withLedger(db, log, (tx) => advancePart(tx, version, part, tools))); batches++) {
    if (Date.now() - reportedAt < REPORT_EVERY_MS) continue;
    log.info({ version, part: part.name, batches }, 'Still migrating the database');
    reportedAt = Date.now();
  }
}
