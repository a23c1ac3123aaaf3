import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { KithError } from '@kith/contracts';
import { oneLine } from './terminal.ts';

export function readInput(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new KithError(
      'invalid_request',
      `Cannot read ${oneLine(path)}: ${code === 'ENOENT' ? 'there is no such file' : code === 'EISDIR' ? 'it is a folder' : code}.`,
    );
  }
}

export function listInput(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const why =
      code === 'ENOENT' ? 'there is no such folder' : code === 'ENOTDIR' ? 'it is a file, not a folder' : code;
    throw new KithError('invalid_request', `Cannot read ${oneLine(folder)}: ${why}.`);
  }
}

/** Parses a file with `read`, and puts the file's name in front of any `KithError`. */
export function fromFile<T>(path: string, read: (bytes: Buffer) => T): T {
  const bytes = readInput(path);
  try {
    return read(bytes);
  } catch (error) {
    throw error instanceof KithError ? new KithError(error.code, oneLine(`${path}: ${error.message}`)) : error;
  }
}

/** Reads every file, and names all that are at fault in one error. */
export function readEach<T>(paths: string[], read: (bytes: Buffer, path: string) => T): T[] {
  const faults: KithError[] = [];
  const results = paths.flatMap((path) => {
    try {
      return [fromFile(path, (bytes) => read(bytes, path))];
    } catch (error) {
      if (!(error instanceof KithError)) throw error;
      faults.push(error);
      return [];
    }
  });
  if (faults[0]) throw new KithError(faults[0].code, faults.map(({ message }) => message).join('\n'));
  return results;
}
