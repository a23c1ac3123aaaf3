import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction } from '../database/database.ts';
import { claimPart, lockLedger, readPart, savePart } from './ledger.ts';
import type { Index } from './migration.ts';

/** A claim need only last until its statement shows in `pg_stat_activity`. */
const CLAIM_SECONDS = 5;
const POLL_MS = 200;

const createStatement = ({ name, unique }: Index, how: string): string =>
  `create ${unique ? 'unique ' : ''}index ${how} ${name} on `;
const dropStatement = ({ name }: Index, how: string): string => `drop index ${how} if exists ${name};`;

/** Builds an index inside the transaction. That blocks writes, so it is only for a database that is not in use yet. */
export async function buildIndexInside(tx: Transaction, index: Index): Promise<void> {
  await tx.connection.query(dropStatement(index, '') + createStatement(index, '') + index.indexOn);
}

/** Gives the statement that this process should run next, or says that it should wait, or that the index is there. */
async function nextMove(tx: Transaction, version: number, index: Index): Promise<{ run: string } | 'wait' | 'done'> {
  await lockLedger(tx);
  const { done, claimed } = await readPart(tx, version, index);
  if (done) return 'done';
  const [creating, dropping] = [createStatement(index, 'concurrently'), dropStatement(index, 'concurrently')];
  // Postgres finishes a build even if the process that asked for it was killed.
  const running = await tx.query(
    `select from pg_stat_activity
     where datname = current_database() and state = 'active' and (starts_with(query, $1) or query = $2)`,
    [creating, dropping],
  );
  if (running.length > 0) return 'wait';
  const [found] = await tx.query<{ valid: boolean }>(
    `select indisvalid as valid from pg_index join pg_class c on c.oid = indexrelid
     where relname = $1 and pg_table_is_visible(indrelid)`,
    [index.name],
  );
  if (found?.valid) {
    await savePart(tx, version, index);
    return 'done';
  }
  if (claimed) return 'wait';
  await claimPart(tx, version, index, CLAIM_SECONDS);
  // A build that failed or crashed leaves an invalid index under the name.
  return { run: found ? dropping : creating + index.indexOn };
}

/**
 * Builds an index without blocking writes. The build runs outside any transaction, so no lock of Kith's can cover it.
 * Two at once would deadlock, so a process claims the part first, and the others poll.
 */
export async function buildIndexConcurrently(db: Database, version: number, index: Index): Promise<void> {
  for (;;) {
    const move = await db.transaction((tx) => nextMove(tx, version, index));
    if (move === 'done') return;
    if (move === 'wait') await sleep(POLL_MS);
    else {
      // A lone query is sent without BEGIN.
      await db.query(move.run);
      await claimPart(db, version, index, 0);
    }
  }
}
