export interface QueryConfig {
  text: string;
  values: unknown[];
  /** Names a prepared statement. */
  name?: string;
  types?: { getTypeParser(oid: number, format?: 'text' | 'binary'): (value: string) => unknown };
}

export interface QueryResult {
  rows: Record<string, unknown>[];
  rowCount: number | null;
  command: string;
}

export interface Queryable {
  query(query: string | QueryConfig, values?: unknown[]): Promise<QueryResult>;
}

export interface Client extends Queryable {
  release(destroy?: boolean): void;
}

/** The part of `pg.Pool` that Kith, BullMQ and Kysely use. The embedded database has the same shape. */
export interface Pool extends Queryable {
  connect(): Promise<Client>;
  end(): Promise<void>;
}

export const INT8 = 20;
