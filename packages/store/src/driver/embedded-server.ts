import type { PGlite } from '@electric-sql/pglite';
import type { Log } from '@kith/contracts';
import { Prepared } from './batch.ts';
import type { Disk } from './disk.ts';
import { DatabaseUnavailable } from './errors.ts';
import { SET_SESSION_COSTS } from './session.ts';

/** How much of its log Postgres keeps for reuse after a checkpoint. */
const LOG_SIZE = ['-c', 'min_wal_size=32MB', '-c', 'max_wal_size=64MB'];

/** PGlite, kept from a full disk and started again after a crash. Its caller runs one thing at a time. */
export class EmbeddedServer {
  /** The statements of libraries that use the pool as they would `pg`'s. */
  readonly prepared = new Prepared('raw');
  /** The LISTEN statements so far, which a restart repeats. */
  readonly listens = new Set<string>();
  onNotification: (channel: string, payload: string) => void = () => {};
  /** The running database. It is undefined after a crash. */
  #database: PGlite | undefined;
  #closed = false;

  /** Without `files`, data stays in memory. */
  constructor(
    private readonly log: Log,
    private readonly files?: string,
    private readonly disk?: Disk,
  ) {}

  async start(): Promise<PGlite> {
    const { PGlite } = await import('@electric-sql/pglite');
    const database = await PGlite.create({
      dataDir: this.files,
      startParams: [...PGlite.defaultStartParams, ...LOG_SIZE],
      onStderr: (line) => {
        const reason = /\bPANIC: +(.*)/.exec(line)?.[1];
        if (reason) this.#abandon(reason);
        return false;
      },
    });
    await database.exec([`set search_path = public, bullmq`, SET_SESSION_COSTS, ...this.listens].join(';\n'));
    database.onNotification((channel, payload) => this.onNotification(channel, payload));
    this.#database = database;
    return database;
  }

  /**
   * PGlite 0.6 swallows a crash of Postgres and tries again in a loop that never yields. That loop calls `stackRestore`
   * as it catches, so throwing from there is the way out.
   */
  #abandon(reason: string): void {
    if (!this.#database) return;
    const stackRestore = (): never => {
      throw new Error(reason);
    };
    Object.assign(this.#database.Module, { stackRestore });
    this.#database = undefined;
    this.prepared.clear();
    this.log.error({ folder: this.files, reason }, 'The embedded database crashed, and starts again from its log');
  }

  get inTransaction(): boolean {
    return this.#database?.isInTransaction() ?? false;
  }

  /** Runs `work` if the disk has room for `bytes`. With null it runs regardless, as a rollback must. */
  async use<T>(bytes: number | null, work: (database: PGlite) => Promise<T>): Promise<T> {
    if (this.#closed) throw new Error('Cannot use a pool after calling end on the pool');
    if (bytes !== null || !this.#database) this.disk?.requireRoom(bytes ?? 0);
    try {
      return await work(this.#database ?? (await this.start()));
    } catch (error) {
      throw this.#database ? error : new DatabaseUnavailable(error, 'The database crashed. Its disk may be full.');
    }
  }

  async close(): Promise<void> {
    const database = this.#database;
    this.#closed = true;
    this.#database = undefined;
    await database?.close();
  }
}
