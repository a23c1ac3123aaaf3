import { DatabaseUnavailable, isWorthRepeating } from './errors.ts';
import type { Mergeable } from './merge.ts';
import type { Pool } from './pool.ts';
import { DIRECT, type Manner, SHARED_SETTINGS } from './session.ts';
import { Sharing } from './sharing.ts';
import { Pipeline, type Sql, type Transaction } from './transaction.ts';

export type { Sql, Transaction };

type Results<T extends unknown[]> = { [K in keyof T]: Awaited<T[K]> };

export interface Database extends Sql {
  /**
   * Runs `work` in one transaction, and again if Postgres picks it to break a deadlock. Inside, use only `tx`: the
   * embedded database has one connection, so a query on the database itself would wait for ever.
   */
  transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  /**
   * The same, in a transaction that it may share with other work of the same `kind`. It must start by locking what it
   * changes, with a function that calls `tx.share`, and it may be run again.
   */
  shared<T>(kind: string, work: (tx: Transaction) => Promise<T>): Promise<T>;
  /** Runs statements that need no answer of each other in one round trip. With a `kind`, it is shared. */
  together<T extends unknown[]>(statements: (sql: Sql) => [...T], kind?: string): Promise<Results<T>>;
  close(): Promise<void>;
}

async function transact<T>(pool: Pool, manner: Manner, work: (tx: Pipeline) => Promise<T>): Promise<T> {
  // Whatever refuses a connection, such as a changed password, is no fault of the work's.
  const client = await pool.connect().catch((error: unknown) => Promise.reject(new DatabaseUnavailable(error)));
  const tx = new Pipeline(client, manner);
  let usable = true;
  try {
    const result = await work(tx);
    await tx.commit();
    return result;
  } catch (error) {
    usable = await tx.rollBack(error);
    throw error;
  } finally {
    client.release(!usable);
  }
}

export function createDatabase(pool: Pool, manner: Manner = DIRECT): Database {
  async function transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await transact(pool, manner, work);
      } catch (error) {
        if (attempt === 3 || !isWorthRepeating(error)) throw error;
      }
    }
  }
  const sharedManner = { ...manner, opening: [...manner.opening, SHARED_SETTINGS] };
  const sharings = new Map<string, Sharing>();
  function shared<T>(kind: string, work: (tx: Transaction) => Promise<T>): Promise<T> {
    const sharing =
      sharings.get(kind) ?? new Sharing({ alone: transaction, shared: (all) => transact(pool, sharedManner, all) });
    sharings.set(kind, sharing);
    return sharing.run(work);
  }
  async function together<T extends unknown[]>(statements: (sql: Sql) => [...T], kind?: string): Promise<Results<T>> {
    async function work(tx: Transaction): Promise<{ results: Promise<unknown> }> {
      const results = Promise.all(statements(tx));
      tx.defer(results);
      return { results };
    }
    return (await (kind ? shared(kind, work) : transaction(work))).results as Promise<Results<T>>;
  }
  return {
    query: async <Row>(query: string | Mergeable, values?: unknown[]) =>
      (await together((sql) => [sql.query<Row>(query, values)]))[0],
    transaction,
    shared,
    together,
    close: () => pool.end(),
  };
}
