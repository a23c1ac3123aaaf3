import { readFileSync } from 'node:fs';
import { KithError } from '@kith/contracts';

export function readInput(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new KithError(
      'invalid_request',
      `Cannot read ${path}: ${code === 'ENOENT' ? 'there is no such file' : code === 'EISDIR' ? 'it is a folder' : code}.`,
    );
  }
}

/** Puts the file's name in front of what is wrong with it. */
export function fromFile<T>(path: string, read: (bytes: Buffer) => T): T {
  const bytes = readInput(path);
  try {
    return read(bytes);
  } catch (error) {
    throw error instanceof KithError ? new KithError(error.code, `${path}: ${error.message}`) : error;
  }
}
