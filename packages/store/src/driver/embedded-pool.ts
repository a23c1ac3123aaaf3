import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RawResult } from '../database/database.ts';
import { Batch } from './batch.ts';
import type { EmbeddedServer } from './embedded-server.ts';
import type { Client, Pool } from './pool.ts';
import { INT8, plainRowReader } from './rows.ts';
import { FORCE_PLANS } from './session.ts';
import { Upkeep } from './upkeep.ts';

/** A statement's data may be stored this many times: in the log, a table and an index. */
const COPIES = 3;

type Unlock = () => void;

/**
 * One PGlite behind the shape of `pg.Pool`. It has a single connection, so each statement takes a lock, and a client
 * keeps that lock from BEGIN to COMMIT or ROLLBACK.
 */
export class EmbeddedPool extends EventEmitter implements Pool {
  readonly clients = new Set<EmbeddedClient>();
  #queue: Promise<void> = Promise.resolve();
  readonly #upkeep: Upkeep;
  #ended: Promise<void> | undefined;

  constructor(
    private readonly server: EmbeddedServer,
    private readonly onEnd: () => void,
  ) {
    super();
    this.#upkeep = new Upkeep(server);
    this.setMaxListeners(0);
    server.onNotification = (channel, payload) => {
      for (const client of this.clients) client.emit('notification', { channel, payload });
    };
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
    await this.#upkeep.runDueChore();
    return unlock;
  }

  /** Runs a batch. The caller must have taken the lock. */
  async runBatch(batch: Batch): Promise<void> {
    this.#upkeep.countTrip();
    try {
      const { bytes } = batch;
      const { messages } = await this.server.use(COPIES * bytes.length, (database) => database.execProtocol(bytes));
      for (const message of messages) {
        if (message.name === 'rowDescription') batch.handleRowDescription(message as never);
        else if (message.name === 'dataRow') batch.handleDataRow(message as never);
        else if (message.name === 'commandComplete') batch.handleCommandComplete(message as never);
      }
      batch.handleReadyForQuery();
    } catch (error) {
      batch.handleError(error as Error);
    }
  }

  get inTransaction(): boolean {
    return this.server.inTransaction;
  }

  /** Runs a statement. The caller must have taken the lock. */
  async run(text: string, values: unknown[] = []): Promise<RawResult> {
    if (values.length > 0) {
      // BullMQ's queries are hot too: planning them each time would take half of the process's time.
      const batch = new Batch(
        [
          { text: FORCE_PLANS, values: [] },
          { text, values },
        ],
        this.server.prepared,
        plainRowReader,
      );
      const [[, rows]] = await Promise.all([batch.done, this.runBatch(batch)]);
      const words = batch.tag.split(' ');
      return { rows: rows as RawResult['rows'], rowCount: Number(words.at(-1)) || 0, command: words[0] ?? '' };
    }
    this.#upkeep.countTrip();
    // As in `pg`, only a query without parameters may contain several statements.
    const results = await this.server.use(text === 'ROLLBACK' ? null : COPIES * text.length, (database) =>
      database.exec(text, { parsers: { [INT8]: String } }),
    );
    for (const listen of text.match(/^LISTEN \w+/gm) ?? []) this.server.listens.add(listen);
    const result = results.at(-1);
    return {
      rows: (result?.rows ?? []) as RawResult['rows'],
      rowCount: result?.rowCount ?? 0,
      command: result?.command ?? '',
    };
  }

  async query(text: string, values?: unknown[]): Promise<RawResult> {
    const unlock = await this.lock();
    return this.run(text, values).finally(unlock);
  }

  async connect(): Promise<Client> {
    const client = new EmbeddedClient(this);
    this.clients.add(client);
    return client;
  }

  end(): Promise<void> {
    this.#ended ??= this.lock().then((unlock) => this.server.close().finally(unlock).finally(this.onEnd));
    return this.#ended;
  }
}

class EmbeddedClient extends EventEmitter implements Client {
  #unlock: Unlock | undefined;

  constructor(private readonly pool: EmbeddedPool) {
    super();
  }

  get session(): object {
    return this.pool;
  }

  query(text: string, values?: unknown[]): Promise<RawResult>;
  query(batch: Batch): void;
  query(query: string | Batch, values?: unknown[]): Promise<unknown> {
    if (typeof query === 'string') return this.#locked(() => this.pool.run(query, values));
    return this.#locked(() => this.pool.runBatch(query)).catch((error: Error) => query.handleError(error));
  }

  async #locked<T>(run: () => Promise<T>): Promise<T> {
    const unlock = this.#unlock ?? (await this.pool.lock());
    try {
      return await run();
    } finally {
      this.#unlock = this.pool.inTransaction ? unlock : undefined;
      if (!this.#unlock) unlock();
    }
  }

  release(): void {
    this.pool.clients.delete(this);
    if (this.#unlock) this.query('ROLLBACK').catch(() => {});
  }
}
