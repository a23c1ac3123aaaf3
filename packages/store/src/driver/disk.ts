import { statfsSync } from 'node:fs';
import type { Log } from '@kith/contracts';
import { DatabaseUnavailable } from './errors.ts';

const MB = 2 ** 20;

/** Postgres adds to its log in files of 16 MB, and crashes if it cannot. Even a read may add to the log. */
const RESERVE = 32 * MB;

/** Gives the free bytes on a folder's disk. A file system that does not tell its size is taken to have room. */
function freeBytes(folder: string): number {
  try {
    const { blocks, bavail, bsize } = statfsSync(folder);
    return blocks > 0 ? bavail * bsize : Infinity;
  } catch {
    return Infinity;
  }
}

/** The disk under the embedded database. A spell without room is logged once. */
export class Disk {
  #full = false;

  constructor(
    private readonly folder: string,
    private readonly log: Log,
  ) {}

  /** Says why `bytes` cannot be stored, or gives undefined if they can. */
  shortage(bytes: number): string | undefined {
    const [free, needed] = [freeBytes(this.folder), RESERVE + bytes];
    if (free >= needed) return undefined;
    return `The disk of the data folder is nearly full: it has ${Math.floor(free / MB)} MB free, and Kith needs ${Math.round(needed / MB)} MB.`;
  }

  requireRoom(bytes: number): void {
    const shortage = this.shortage(bytes);
    if (shortage && !this.#full) this.log.error({ folder: this.folder }, `${shortage} Work waits until there is room`);
    if (!shortage && this.#full) this.log.info({ folder: this.folder }, 'The disk has room again');
    this.#full = shortage !== undefined;
    if (shortage) throw new DatabaseUnavailable(undefined, shortage);
  }
}
