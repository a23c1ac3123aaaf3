import { type Caller, found } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { mayRead } from './access.ts';
import type { ByteRange } from './byte-store.ts';
import { storeAt } from './stores.ts';

/** Finds a file that a caller may read. Any other is not found. */
export async function getFile({ db }: Engine, caller: Caller, id: string): Promise<store.FileRow> {
  const file = await store.findFile(db, id);
  return found(file && (await mayRead(db, caller, file)) ? file : null, 'file', id);
}

/** Streams a file, or a range of it. It throws `file_not_found` or `file_store_unavailable`. */
export async function* streamFile(
  engine: Engine,
  { id, location, size }: store.FileRow,
  range: ByteRange = { start: 0, end: size - 1 },
): AsyncGenerator<Uint8Array, void> {
  yield* (await storeAt(engine, location)).read(id, range);
}

/** Reads a whole file, outside any transaction. It throws `file_not_found` or `file_store_unavailable`. */
export async function readFile(engine: Engine, id: string): Promise<store.FileRow & { bytes: Buffer }> {
  const file = found(await store.findFile(engine.db, id), 'file', id);
  const bytes = Buffer.alloc(file.size);
  let filled = 0;
  for await (const chunk of streamFile(engine, file)) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return { ...file, bytes };
}
