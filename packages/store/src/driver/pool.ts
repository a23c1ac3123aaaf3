import type { RawResult, RawSql } from '../database/database.ts';
import type { Batch } from './batch.ts';

export interface Client extends RawSql {
  query(text: string, values?: unknown[]): Promise<RawResult>;
  query(batch: Batch): void;
  /** The object that stands for the connection, where several clients share one. */
  session?: object;
  /** The error that ended the connection between two queries. `pg` tells the next query only that it has ended. */
  endedBy?: Error;
  release(destroy?: boolean): void;
}

/** The part of `pg.Pool` that Kith, BullMQ and Kysely use. The embedded database has the same shape. */
export interface Pool extends RawSql {
  connect(): Promise<Client>;
  end(): Promise<void>;
}
