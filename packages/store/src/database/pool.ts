import type { Batch } from './batch.ts';

export interface QueryResult {
  rows: Record<string, unknown>[];
  rowCount: number | null;
  command: string;
}

export interface Queryable {
  query(text: string, values?: unknown[]): Promise<QueryResult>;
}

export interface Client extends Queryable {
  query(text: string, values?: unknown[]): Promise<QueryResult>;
  query(batch: Batch): void;
  /** What keeps prepared statements, where clients share one connection. */
  session?: object;
  /** What ended the connection between two queries. `pg` tells the next query only that it has ended. */
  endedBy?: Error;
  release(destroy?: boolean): void;
}

/** The part of `pg.Pool` that Kith, BullMQ and Kysely use. The embedded database has the same shape. */
export interface Pool extends Queryable {
  connect(): Promise<Client>;
  end(): Promise<void>;
}
