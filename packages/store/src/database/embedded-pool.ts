import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite';
import { type Client, INT8, type Pool, type QueryConfig, type QueryResult } from './pool.ts';

/** PGlite has no autovacuum, so the pool vacuums after this many statements. */
const VACUUM_EVERY = 50_000;

type Unlock = () => void;

/**
 * One PGlite behind the shape of `pg.Pool`. It has a single connection, so each statement takes a lock, and a client
 * keeps that lock from BEGIN to COMMIT or ROLLBACK.
 */
export class EmbeddedPool extends EventEmitter implements Pool {
  readonly clients = new Set<EmbeddedClient>();
  #queue: Promise<void> = Promise.resolve();
  #statements = 0;
  #ended: Promise<void> | undefined;

  constructor(
    private readonly database: PGlite,
    private readonly onEnd: () => void,
  ) {
    super();
    this.setMaxListeners(0);
    database.onNotification((channel, payload) => {
      for (const client of this.clients) client.emit('notification', { channel, payload });
    });
  }

  async lock(): Promise<Unlock> {
    const before = this.#queue;
    let unlock: Unlock = () => {};
    this.#queue = new Promise((resolve) => {
      unlock = resolve;
    });
    await before;
    // PGlite answers without ever leaving the microtask queue. A backlog would starve sockets and timers.
    await nextTurn();
    if (this.#statements >= VACUUM_EVERY) {
      this.#statements = 0;
      await this.database.exec('vacuum (analyze)').catch(() => {});
    }
    return unlock;
  }

  /** Runs a statement for whoever holds the lock. */
  async run(query: string | QueryConfig, parameters: unknown[] = []): Promise<QueryResult> {
    if (this.database.closed) throw new Error('Cannot use a pool after calling end on the pool');
    this.#statements += 1;
    const { text, values, types } = typeof query === 'string' ? { text: query, values: parameters } : query;
    const options = { parsers: { [INT8]: types?.getTypeParser(INT8) ?? String } };
    // As in `pg`, only a query without parameters may hold several statements.
    const result =
      values.length > 0
        ? await this.database.query(text, values, options)
        : (await this.database.exec(text, options)).at(-1);
    return {
      rows: (result?.rows ?? []) as QueryResult['rows'],
      rowCount: result?.rowCount ?? 0,
      command: result?.command ?? '',
    };
  }

  async query(query: string | QueryConfig, values?: unknown[]): Promise<QueryResult> {
    const unlock = await this.lock();
    return this.run(query, values).finally(unlock);
  }

  async connect(): Promise<Client> {
    const client = new EmbeddedClient(this);
    this.clients.add(client);
    return client;
  }

  end(): Promise<void> {
    this.#ended ??= this.lock().then((unlock) => this.database.close().finally(unlock).finally(this.onEnd));
    return this.#ended;
  }
}

class EmbeddedClient extends EventEmitter implements Client {
  #unlock: Unlock | undefined;

  constructor(private readonly pool: EmbeddedPool) {
    super();
  }

  async query(query: string | QueryConfig, values?: unknown[]): Promise<QueryResult> {
    const control =
      typeof query === 'string' ? /^\s*(begin|commit|rollback)\s*;?\s*$/i.exec(query)?.[1]?.toLowerCase() : undefined;
    if (control === 'begin') this.#unlock ??= await this.pool.lock();
    const unlock = this.#unlock;
    if (!unlock) return this.pool.query(query, values);
    if (control !== 'commit' && control !== 'rollback') return this.pool.run(query, values);
    this.#unlock = undefined;
    return this.pool.run(query).finally(unlock);
  }

  release(): void {
    this.pool.clients.delete(this);
    if (this.#unlock) this.query('ROLLBACK').catch(() => {});
  }
}
