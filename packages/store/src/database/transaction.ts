import { Batch, type Prepared, type Statement } from './batch.ts';
import { isDown, isRefusal, named } from './errors.ts';
import { type Call, type Mergeable, merge, split } from './merge.ts';
import type { Client, Queryable } from './pool.ts';
import type { Manner } from './session.ts';

export interface Sql {
  /** Rows come with camelCase keys, and with numbers for `bigint` columns. */
  query<Row = unknown>(query: string | Mergeable, values?: unknown[]): Promise<Row[]>;
  /**
   * Set in a shared transaction, where a lock is only tried, and keeps no other member out. Give it the key of what was
   * locked, or undefined if that failed. Unless this member alone has it, it throws, and the work runs again unshared.
   */
  share?(key: string | undefined): void;
}

/** Queries that are made before any of them is awaited go to Postgres together, in order. */
export interface Transaction extends Sql {
  /**
   * Takes one statement that is not awaited, so that it travels with the next query or with the commit. If it fails,
   * the transaction does. What is chained to it has run by the time that the transaction resolves.
   */
  defer(statement: Promise<unknown>): void;
  /** The connection itself, for libraries that must join this transaction. */
  connection: Queryable;
}

interface Waiting extends Call {
  resolve(rows: never[]): void;
  reject(error: unknown): void;
}

const sessions = new WeakMap<object, Prepared>();

function preparedOn(client: Client): Prepared {
  const session = client.session ?? client;
  if (!sessions.has(session)) sessions.set(session, new Map());
  return sessions.get(session) as Prepared;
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
  /** From when the commit is sent, unless Postgres answers that it has rolled back. */
  mayHaveCommitted = false;

  constructor(
    private readonly client: Client,
    private readonly manner: Manner,
  ) {}

  get failed(): boolean {
    return this.#failure !== undefined;
  }

  query<Row>(query: string | Mergeable, values: unknown[] = [], owner?: object): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw new Error('A query was made after its transaction had ended.');
      this.#waiting.push({ query, values, owner, resolve, reject });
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

  get connection(): Queryable {
    // It has to have begun. Unlike a `select`, `show` still lets the isolation level be set.
    return { query: (text, values) => this.query('show timezone').then(() => this.client.query(text, values)) };
  }

  async #sendAll(): Promise<void> {
    do {
      // Whatever else can be asked without an answer is asked by then.
      await new Promise((resolve) => process.nextTick(resolve));
      const asked = this.#waiting;
      this.#waiting = [];
      try {
        const statements = merge(asked);
        const results = await this.#send(statements);
        for (const [at, { calls }] of statements.entries())
          for (const [call, rows] of split(results[at] ?? [], calls.length).entries())
            calls[call]?.resolve(rows as never[]);
      } catch (error) {
        this.#failure ??= { error: named(error, error === this.client.endedBy) };
        for (const { reject } of asked) reject(this.#failure.error);
      }
    } while (this.#waiting.length > 0 || (this.#committing && this.#begun && !this.#failure));
    this.#sending = undefined;
  }

  /** A transaction that fits in one batch needs no BEGIN and COMMIT: a batch is one by itself. */
  async #send(asked: Statement[]): Promise<unknown[][]> {
    if (this.#failure) throw this.#failure.error;
    if (this.client.endedBy) throw this.client.endedBy;
    const [begun, committing] = [this.#begun, this.#committing];
    const before = begun ? [] : [...(committing ? [] : ['BEGIN']), ...this.manner.opening];
    const statements = [...before.map(plain), ...asked, ...(begun && committing ? [plain('COMMIT')] : [])];
    const batch = new Batch(statements, this.manner.prepare ? preparedOn(this.client) : null);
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

  /** False if the connection is of no more use. */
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
