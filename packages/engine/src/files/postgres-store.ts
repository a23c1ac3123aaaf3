import * as store from '@kith/store';
import { type ByteStore, bytesMissing } from './byte-store.ts';
import { inParts } from './parts.ts';

/** A part takes the embedded database a few milliseconds, in which its other users wait. */
const PART_BYTES = 256 * 1024;

/** Keeps bytes in `file_parts`. Each part is a transaction of its own, so none stays open for a slow client. */
export function postgresStore(db: store.Database): ByteStore {
  return {
    async write(id, source) {
      let start = 0;
      for await (const part of inParts(source, PART_BYTES)) {
        await store.insertFilePart(db, id, start, part);
        start += part.length;
      }
    },
    async *read(id, { start, end }) {
      for (let at = start; at <= end; ) {
        const bytes = await store.readFilePart(db, id, at, end - at + 1);
        if (!bytes?.length) throw bytesMissing();
        at += bytes.length;
        yield bytes;
      }
    },
    remove: (id) => store.deleteFileParts(db, id),
  };
}
