import pg from 'pg';
import { DatabaseUnavailable, isDeadlock, isOutage } from './errors.ts';
import { INT8, type Pool, type Queryable, type QueryConfig } from './pool.ts';

export interface Sql {
  /** Rows come with camelCase keys, and with numbers for `bigint` columns. */
  query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]>;
}

export interface Transaction extends Sql {
  /** The connection itself, for libraries that must join this transaction. */
  connection: Queryable;
}

export interface Database extends Sql {
  /**
   * Runs `work` in one transaction, and again if Postgres picks it to break a deadlock. Inside, use only `tx`: the
   * embedded database has one connection, so a query on the database itself would wait for ever.
   */
  transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

const camelKeys = new Map<string, string>();

export function camel<Row>(row: object): Row {
  const result: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(row)) {
    if (!camelKeys.has(key))
      camelKeys.set(
        key,
        key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      );
    result[camelKeys.get(key) as string] = value;
  }
  return result as Row;
}

const types: NonNullable<QueryConfig['types']> = {
  getTypeParser: (oid, format) => (oid === INT8 ? Number : pg.types.getTypeParser(oid, format)),
};

const statementNames = new Map<string, string>();

/** Every query is a constant, so each is prepared once per connection. */
function nameOf(text: string): string {
  if (!statementNames.has(text)) statementNames.set(text, `kith_${statementNames.size}`);
  return statementNames.get(text) as string;
}

function named(error: unknown): never {
  throw isOutage(error) ? new DatabaseUnavailable(error) : error;
}

function sqlOn(connection: Queryable): Sql {
  return {
    async query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
      const { rows } = await connection.query({ name: nameOf(text), text, values, types }).catch(named);
      return rows.map((row) => camel<Row>(row));
    },
  };
}

async function transact<T>(pool: Pool, work: (tx: Transaction) => Promise<T>): Promise<T> {
  const client = await pool.connect().catch(named);
  let broken = false;
  try {
    await client.query('BEGIN').catch(named);
    const result = await work({ ...sqlOn(client), connection: client });
    await client.query('COMMIT').catch(named);
    return result;
  } catch (error) {
    // A connection that timed out would keep ROLLBACK waiting too. Closing it rolls back just as well.
    broken =
      error instanceof DatabaseUnavailable ||
      (await client.query('ROLLBACK').then(
        () => false,
        () => true,
      ));
    throw error;
  } finally {
    client.release(broken);
  }
}

export function createDatabase(pool: Pool): Database {
  return {
    ...sqlOn(pool),
    async transaction(work) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await transact(pool, work);
        } catch (error) {
          if (attempt === 3 || !isDeadlock(error)) throw error;
        }
      }
    },
    close: () => pool.end(),
  };
}
