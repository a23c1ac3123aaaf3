/// <reference path="./fs-native-extensions.d.ts" />
import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KithError, type Log, SILENT } from '@kith/contracts';
import { Disk } from './disk.ts';
import { EmbeddedPool } from './embedded-pool.ts';
import { EmbeddedServer } from './embedded-server.ts';
import { describe } from './errors.ts';
import type { Pool } from './pool.ts';

/** An empty database takes about this much. */
const FIRST_SIZE = 44 * 2 ** 20;

/**
 * Locks a data folder against other processes. The lock is the operating system's, so it ends with its process however
 * that ends.
 */
async function lockFolder(folder: string): Promise<() => void> {
  // This package is pinned, since version 1.6 crashes Node 20 as it loads.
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

/**
 * Makes the database's files under another name and then renames them, so that a killed first start leaves no cluster
 * that cannot open.
 */
async function createFiles(files: string): Promise<void> {
  const { PGlite } = await import('@electric-sql/pglite');
  const draft = `${files}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, files);
}

async function start(server: EmbeddedServer, onEnd: () => void): Promise<Pool> {
  await server.start();
  return new EmbeddedPool(server, onEnd);
}

/** Opens PGlite on a data folder, which it locks against other processes. Without a folder, data stays in memory. */
export async function openEmbedded(dataDir?: string, log: Log = SILENT): Promise<Pool> {
  if (dataDir === undefined) return start(new EmbeddedServer(log), () => {});
  const folder = resolve(dataDir);
  const [files, disk] = [join(folder, 'postgres'), new Disk(folder, log)];
  const refusal = (reason: string): KithError =>
    new KithError('database_unusable', `Cannot open the database in ${folder}: ${reason}`);
  function requireRoom(bytes: number): void {
    const shortage = disk.shortage(bytes);
    if (shortage) throw refusal(`${shortage} Free some space, or move the folder to another disk.`);
  }
  // The disk is checked before the lock, so that the doctor reports a full disk under a running Kith too.
  if (existsSync(files)) requireRoom(0);
  const unlock = await lockFolder(folder);
  try {
    if (!existsSync(files)) {
      requireRoom(FIRST_SIZE);
      await createFiles(files);
    }
    return await start(new EmbeddedServer(log, files, disk), unlock);
  } catch (error) {
    unlock();
    throw error instanceof KithError ? error : refusal(describe(error));
  }
}
