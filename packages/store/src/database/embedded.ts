/// <reference path="./fs-native-extensions.d.ts" />
import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KithError } from '@kith/contracts';
import { EmbeddedPool } from './embedded-pool.ts';
import { describe } from './errors.ts';
import type { Pool } from './pool.ts';
import { SESSION_PLANNING } from './session.ts';

/** The lock is the operating system's, so it ends with its process however that ends. */
async function lockFolder(folder: string): Promise<() => void> {
  // Pinned: version 1.6 crashes Node 20 as it loads.
  const { tryLock } = await import('fs-native-extensions');
  let descriptor: number;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    descriptor = openSync(join(folder, 'lock'), 'a+');
  } catch (error) {
    throw new KithError('database_unusable', `Cannot write to the data folder ${folder}: ${describe(error)}`);
  }
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  throw new KithError(
    'data_dir_in_use',
    `The data folder ${folder} is in use by another Kith. Stop that one, or set KITH_DATA_DIR to another folder.`,
  );
}

async function start(files: string | undefined, onEnd: () => void): Promise<Pool> {
  const { PGlite } = await import('@electric-sql/pglite');
  if (files && !existsSync(files)) {
    // A first start that is killed halfway must not leave a cluster that can never open.
    const draft = `${files}.new`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create(draft)).close();
    renameSync(draft, files);
  }
  const database = await PGlite.create(files);
  await database.exec(`set search_path = public, bullmq; ${SESSION_PLANNING}`);
  return new EmbeddedPool(database, onEnd);
}

/** Opens PGlite on a data folder, which it locks against other processes. Without a folder, data stays in memory. */
export async function openEmbedded(dataDir?: string): Promise<Pool> {
  if (dataDir === undefined) return start(undefined, () => {});
  const folder = resolve(dataDir);
  const unlock = await lockFolder(folder);
  try {
    return await start(join(folder, 'postgres'), unlock);
  } catch (error) {
    unlock();
    throw new KithError('database_unusable', `Cannot open the database in ${folder}: ${describe(error)}`);
  }
}
