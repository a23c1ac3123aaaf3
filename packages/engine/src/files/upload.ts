import {
  type Caller,
  DAY,
  type FileQuery,
  HOUR,
  invalidRequest,
  KithError,
  LIMITS,
  type StoredFile,
  tooLarge,
} from '@kith/contracts';
import { withoutMetadata } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { uploaderOf } from './access.ts';
import { discardAt, discardFile } from './discard.ts';
import { mediaTypeOf, UNKNOWN_TYPE } from './media-type.ts';
import { inParts } from './parts.ts';
import { checkUploadsAtOnce, LEAST_BYTES, lockRoomLeft, overQuota } from './quota.ts';
import { storeAt } from './stores.ts';

/** An upload that has not ended after this long has died with its process. */
const ABANDONED_AFTER = HOUR;

/** A file that nothing uses is deleted after this long. */
const UNUSED_FOR = DAY;

/** The type is found from this many of a file's first bytes. */
const HEAD_BYTES = 64 * 1024;

export interface Upload {
  source: AsyncIterable<Uint8Array>;
  name: string | null;
  /** What the sender's headers say of the size. The bytes are counted all the same. */
  size: { least: number; most: number };
}

type Owner = Pick<store.FileRow, 'userId' | 'uploader'>;

/** Stores an upload's row, whose size is the room that is set aside for it, with the step that would delete it. */
function beginUpload(engine: Engine, { name, size }: Upload, owner: Owner): Promise<store.FileRow> {
  const { db, clock, config } = engine;
  return db.transaction(async (tx) => {
    const room = await lockRoomLeft(engine, tx, owner.userId);
    if (room < Math.max(size.least, LEAST_BYTES)) throw overQuota(engine);
    await checkUploadsAtOnce(engine, tx, owner.userId);
    const now = clock.now();
    const file: store.FileRow = {
      id: newId('file', now),
      state: 'uploading',
      location: config.fileStore,
      mediaType: UNKNOWN_TYPE,
      size: Math.min(size.most, room, LIMITS.mediaBytes),
      name,
      ...owner,
      createdAt: now,
    };
    tx.defer(store.insertFile(tx, file));
    tx.defer(discardAt(tx, file.id, now + ABANDONED_AFTER));
    return file;
  });
}

/** Passes a stream to the file's store, and stops it as soon as it outgrows its room. */
async function writeBytes(engine: Engine, file: store.FileRow, source: Upload['source']): Promise<StoredFile> {
  const parts = inParts(source, HEAD_BYTES);
  const { value: head } = await parts.next();
  if (!head) throw invalidRequest([{ path: '', message: 'The file is empty' }]);
  const stored = { id: file.id, mediaType: await mediaTypeOf(head, file.name), size: 0, name: file.name };

  async function* received(first: Buffer): AsyncGenerator<Buffer, void> {
    let size = 0;
    for (let part: Buffer | undefined = first; part; part = (await parts.next()).value ?? undefined) {
      size += part.length;
      if (size > LIMITS.mediaBytes) throw tooLarge(LIMITS.mediaBytes);
      if (size > file.size) throw overQuota(engine);
      yield part;
    }
  }
  async function* counted(kept: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
    for await (const piece of kept) {
      stored.size += piece.length;
      yield piece;
    }
  }
  // An uploaded photo may say where it was taken. A picture that Kith had drawn may say that a model made it, which stays.
  const kept = file.uploader === null ? received(head) : withoutMetadata(received(head));
  await (await storeAt(engine, file.location)).write(file.id, counted(kept));
  return stored;
}

async function storeFile(engine: Engine, upload: Upload, owner: Owner): Promise<StoredFile> {
  const { db, clock, log } = engine;
  if (upload.size.least > LIMITS.mediaBytes) throw tooLarge(LIMITS.mediaBytes);
  const file = await beginUpload(engine, upload, owner);
  try {
    const stored = await writeBytes(engine, file, upload.source);
    await db.transaction(async (tx) => {
      if (!(await store.finishUpload(tx, stored)))
        throw new KithError('file_not_found', 'The file was deleted while it was uploaded.');
      await discardAt(tx, file.id, clock.now() + UNUSED_FOR);
    });
    return stored;
  } catch (error) {
    await discardFile(engine, file).catch((err: unknown) =>
      log.warn({ fileId: file.id, err }, 'What a failed upload stored will be deleted later'),
    );
    throw error;
  }
}

/** Stores a caller's file. It is deleted after a day unless it is attached. */
export function uploadFile(engine: Engine, caller: Caller, query: FileQuery, upload: Upload): Promise<StoredFile> {
  const owner = { userId: caller.visibility.userId ?? query.userId ?? null, uploader: uploaderOf(caller) };
  return storeFile(engine, { ...upload, name: query.name ?? upload.name }, owner);
}

/**
 * Stores bytes that Kith has in memory, such as a voice note that it made. They count against nobody's quota, and are
 * deleted after a day unless `linkFiles` or `keepFile` gives them a use. Never call this inside a transaction.
 */
export function storeBytes(engine: Engine, bytes: Uint8Array, name: string | null = null): Promise<StoredFile> {
  async function* source(): AsyncGenerator<Uint8Array> {
    yield bytes;
  }
  const size = { least: bytes.length, most: bytes.length };
  return storeFile(engine, { source: source(), name, size }, { userId: null, uploader: null });
}
