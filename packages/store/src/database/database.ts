// What queries are written against. The `driver` folder implements it.

import type { TraceContext } from '@kith/contracts';
import type { Mergeable } from './mergeable.ts';

export type Query = string | Mergeable;

export interface Sql {
  /** Rows come with camelCase keys, and with numbers for `bigint` columns. */
  query<Row = unknown>(query: Query, values?: unknown[]): Promise<Row[]>;
  /** Set while tracing is on. It gives the current span, which steps and deliveries are stored with. */
  traceContext?(): TraceContext | undefined;
  /** Set inside a shared transaction. There a lock must only be tried, and it keeps no other member out. */
  shared?: {
    /**
     * Takes the key of what was locked, or undefined if the lock was not free. Unless this is the only member with that
     * key, it throws, and the work runs again in a transaction of its own.
     */
    claim(key: string | undefined): void;
  };
}

export interface RawResult {
  rows: Record<string, unknown>[];
  rowCount: number | null;
  command: string;
}

/** Runs a query as `pg` does, with the column names unchanged. */
export interface RawSql {
  query(text: string, values?: unknown[]): Promise<RawResult>;
}

/** Queries that are made before any of them is awaited go to Postgres in one round trip, in order. */
export interface Transaction extends Sql {
  /**
   * Takes a statement that is not awaited, so that it travels with the next query or with the commit. If the statement
   * fails, the transaction fails. Callbacks that are chained to it have run by the time the transaction resolves.
   */
  defer(statement: Promise<unknown>): void;
  /** The connection itself, for libraries that must join this transaction. */
  connection: RawSql;
}

export type Work<T> = (tx: Transaction) => Promise<T>;

export type Results<T extends unknown[]> = { [K in keyof T]: Awaited<T[K]> };

export interface Queries extends Sql {
  /**
   * Runs `work` in one transaction, and again if Postgres picks it to break a deadlock. Inside, use only `tx`: the
   * embedded database has one connection, so a query on the database itself would wait for ever.
   */
  transaction<T>(work: Work<T>): Promise<T>;
}

export interface Database extends Queries {
  /**
   * The same database, for the statements that run in every turn. Each is planned once for each connection, with table
   * scans turned off, so its plan must suit any values and any table size.
   */
  hot: Queries;
  /**
   * Runs `work` in a hot transaction that it may share with other work of the same `kind`. The work may run twice, so
   * it must have no effect outside the transaction. It must first lock what it changes, by a query that calls `claim`.
   */
  sharedTransaction<T>(kind: string, work: Work<T>): Promise<T>;
  /** Runs statements that do not depend on each other in one round trip. With `sharedAs`, the transaction is shared. */
  together<T extends unknown[]>(statements: (sql: Sql) => [...T], options?: { sharedAs?: string }): Promise<Results<T>>;
  close(): Promise<void>;
}
