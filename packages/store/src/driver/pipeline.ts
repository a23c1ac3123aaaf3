import type { Query, RawSql, Transaction } from '../database/database.ts';
import { Batch, Prepared, type Statement } from './batch.ts';
import { classifyError, isDown, isRefusal } from './errors.ts';
import { type Call, merge, split } from './merge.ts';
import type { Client } from './pool.ts';
import type { PlanGroup, Setup } from './session.ts';

interface Waiting extends Call {
  resolve(rows: never[]): void;
  reject(error: unknown): void;
}

const sessions = new WeakMap<object, Record<PlanGroup, Prepared>>();

function preparedOn(client: Client, group: PlanGroup): Prepared {
  const session = client.session ?? client;
  const prepared = sessions.get(session) ?? { usual: new Prepared('usual'), hot: new Prepared('hot') };
  sessions.set(session, prepared);
  return prepared[group];
}

const plain = (text: string): Statement => ({ text, values: [] });

/** One transaction on one connection, in as few round trips as its awaits allow. */
export class Pipeline implements Transaction {
  #waiting: Waiting[] = [];
  #sending: Promise<void> | undefined;
  readonly #deferred: Promise<unknown>[] = [];
  #begun = false;
  #committing = false;
  #ended = false;
  #failure: { error: unknown } | undefined;
  /** True from when the commit is sent, unless Postgres answers that it has rolled back. */
  mayHaveCommitted = false;

  constructor(
    private readonly client: Client,
    private readonly setup: Setup,
  ) {}

  get failed(): boolean {
    return this.#failure !== undefined;
  }

  query<Row>(query: Query, values: unknown[] = [], member?: object): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw new Error('A query was made after its transaction had ended.');
      this.#waiting.push({ query, values, member, resolve, reject });
      this.#sending ??= this.#sendAll();
    });
  }

  defer(statement: Promise<unknown>): void {
    this.#deferred.push(
      statement.catch((error: unknown) => {
        this.#failure ??= { error };
      }),
    );
  }

  get connection(): RawSql {
    // The first query begins the transaction. Unlike a `select`, `show` still lets the isolation level be set.
    return { query: (text, values) => this.query('show timezone').then(() => this.client.query(text, values)) };
  }

  async #sendAll(): Promise<void> {
    do {
      // By the next tick, the caller has made every query that needs no earlier answer.
      await new Promise((resolve) => process.nextTick(resolve));
      const asked = this.#waiting;
      this.#waiting = [];
      try {
        const statements = merge(asked);
        const results = await this.#send(statements);
        for (const [at, statement] of statements.entries())
          for (const [call, rows] of split(results[at] ?? [], statement).entries())
            statement.calls[call]?.resolve(rows as never[]);
      } catch (error) {
        this.#failure ??= { error: classifyError(error, error === this.client.endedBy) };
        for (const { reject } of asked) reject(this.#failure.error);
      }
    } while (this.#waiting.length > 0 || (this.#committing && this.#begun && !this.#failure));
    this.#sending = undefined;
  }

  /**
   * Sends statements as one batch. A transaction that fits in one batch needs no BEGIN and COMMIT, since a batch is a
   * transaction by itself.
   */
  async #send(asked: Statement[]): Promise<unknown[][]> {
    if (this.#failure) throw this.#failure.error;
    if (this.client.endedBy) throw this.client.endedBy;
    const [begun, committing] = [this.#begun, this.#committing];
    const before = begun ? [] : [...(committing ? [] : ['BEGIN']), ...this.setup.opening];
    const statements = [...before.map(plain), ...asked, ...(begun && committing ? [plain('COMMIT')] : [])];
    const { plans } = this.setup;
    const batch = new Batch(statements, plans && preparedOn(this.client, plans));
    this.#begun ||= !committing;
    this.mayHaveCommitted = committing;
    this.client.query(batch);
    const rows = await batch.done.catch((error: unknown) => {
      if (isRefusal(error)) this.mayHaveCommitted = false;
      throw error;
    });
    if (committing) this.#begun = false;
    return rows.slice(before.length);
  }

  async commit(): Promise<void> {
    this.#committing = true;
    this.#ended = true;
    if (this.#begun) this.#sending ??= this.#sendAll();
    await this.#sending;
    await Promise.all(this.#deferred);
    if (this.#failure) throw this.#failure.error;
  }

  /** Rolls back, and tells whether the connection can be used again. */
  async rollBack(error: unknown): Promise<boolean> {
    this.#ended = true;
    this.#failure ??= { error };
    // A connection that timed out would keep ROLLBACK waiting too. Closing it rolls back just as well.
    if (isDown(this.#failure.error)) return false;
    await this.#sending;
    if (!this.#begun) return true;
    return this.client.query('ROLLBACK').then(
      () => true,
      () => false,
    );
  }
}
