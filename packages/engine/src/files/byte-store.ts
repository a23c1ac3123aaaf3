import { KithError } from '@kith/contracts';

export const bytesMissing = (): KithError =>
  new KithError('file_not_found', "The file's bytes are no longer in its store.");

export interface ByteRange {
  start: number;
  /** The last byte, as in HTTP. */
  end: number;
}

/** A place for the bytes of files. Their rows are always in Postgres. */
export interface ByteStore {
  /** Stores a stream. If it throws, `remove` clears whatever it had stored. */
  write(id: string, source: AsyncIterable<Uint8Array>): Promise<void>;
  /** Reads no faster than its caller does. It throws if the bytes are not all there. */
  read(id: string, range: ByteRange): AsyncGenerator<Uint8Array, void>;
  /** Removes a file's bytes, whole or not. It does nothing if there are none. */
  remove(id: string): Promise<void>;
}
