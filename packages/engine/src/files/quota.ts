import { KithError } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';

/** A file counts as at least this much, so that the quota bounds the number of files too. */
export const LEAST_BYTES = 16 * 1024;

/** Gives the bytes that a user may still store. Nobody else can take them until the transaction ends. */
export async function lockRoomLeft({ config }: Engine, tx: store.Transaction, userId: string | null): Promise<number> {
  if (userId === null || config.userFileMegabytes === 0) return Number.POSITIVE_INFINITY;
  return config.userFileMegabytes * 1_048_576 - (await store.lockStoredBytes(tx, userId, LEAST_BYTES));
}

/** Each upload takes some of a gateway's memory for as long as its client likes. */
const UPLOADS_AT_ONCE = 20;

/** Refuses a user who has too many uploads under way. Call it after `lockRoomLeft`, whose lock makes the count exact. */
export async function checkUploadsAtOnce(
  { config }: Engine,
  tx: store.Transaction,
  userId: string | null,
): Promise<void> {
  if (userId === null || config.userFileMegabytes === 0) return;
  if ((await store.countUploadsOf(tx, userId)) >= UPLOADS_AT_ONCE)
    throw new KithError('rate_limited', `A user may have ${UPLOADS_AT_ONCE} uploads under way. Wait for one to end.`, {
      retryAfterSeconds: 5,
    });
}

export const overQuota = ({ config }: Engine): KithError =>
  new KithError(
    'file_quota_exceeded',
    `This user's files may take ${config.userFileMegabytes} MB, and there is no room for this one. Deleting a message frees its files.`,
  );
