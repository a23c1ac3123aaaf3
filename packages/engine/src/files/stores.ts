import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { KithError } from '@kith/contracts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import type { ByteStore } from './byte-store.ts';
import { postgresStore } from './postgres-store.ts';

async function bucketAt(config: Engine['config'], location: string): Promise<ByteStore> {
  return (await import('./s3-store.ts')).s3Store(config, location);
}

/** Opens the store at a file's location, which need not be the one that new files go to. */
export async function storeAt({ db, config }: Engine, location: string): Promise<ByteStore> {
  return location === 'postgres' ? postgresStore(db) : bucketAt(config, location);
}

/** Writes, reads and deletes a small object in the bucket that new files go to. Gives what it found, or throws. */
export async function checkBucket(config: Engine['config']): Promise<string> {
  const bucket = await bucketAt(config, config.fileStore);
  const id = newId('file', Date.now());
  const bytes = Buffer.from('Kith checks that it can store a file here.');
  await bucket.write(id, Readable.from([bytes]));
  const read = await buffer(bucket.read(id, { start: 0, end: bytes.length - 1 })).finally(() => bucket.remove(id));
  if (!read.equals(bytes)) throw new KithError('file_store_unavailable', 'The file store gave back other bytes.');
  return `${config.fileStore} can be written, read and deleted from`;
}
