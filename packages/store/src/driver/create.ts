import type { Database, Queries, Results, Sql, Transaction, Work } from '../database/database.ts';
import { DatabaseUnavailable, isWorthRepeating } from './errors.ts';
import { Pipeline } from './pipeline.ts';
import type { Pool } from './pool.ts';
import { type ConnectionMode, SETUPS, type Setup } from './session.ts';
import { Sharing } from './sharing.ts';

const MOST_ATTEMPTS = 3;

async function runOnce<T>(pool: Pool, setup: Setup, work: (tx: Pipeline) => Promise<T>): Promise<T> {
  // A refused connection, as after a changed password, is an outage and no fault of the work.
  const client = await pool.connect().catch((error: unknown) => Promise.reject(new DatabaseUnavailable(error)));
  const tx = new Pipeline(client, setup);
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

/** Runs statements in a transaction without awaiting them, so that they travel in one round trip with the commit. */
async function inOneTrip<T>(run: Queries['transaction'], statements: (sql: Sql) => Promise<T>): Promise<T> {
  const { results } = await run(async (tx: Transaction) => {
    const results = statements(tx);
    tx.defer(results);
    return { results };
  });
  return results;
}

function queriesOn(pool: Pool, setup: Setup): Queries {
  async function transaction<T>(work: Work<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await runOnce(pool, setup, work);
      } catch (error) {
        if (attempt === MOST_ATTEMPTS || !isWorthRepeating(error)) throw error;
      }
    }
  }
  return { transaction, query: (query, values) => inOneTrip(transaction, (sql) => sql.query(query, values)) };
}

export function createDatabase(pool: Pool, mode: ConnectionMode = 'direct'): Database {
  const setups = SETUPS[mode];
  const [usual, hot] = [queriesOn(pool, setups.usual), queriesOn(pool, setups.hot)];
  const sharings = new Map<string, Sharing>();

  function sharedTransaction<T>(kind: string, work: Work<T>): Promise<T> {
    const sharing =
      sharings.get(kind) ??
      new Sharing({ unshared: hot.transaction, shared: (all) => runOnce(pool, setups.shared, all) });
    sharings.set(kind, sharing);
    return sharing.run(work);
  }

  function together<T extends unknown[]>(
    statements: (sql: Sql) => [...T],
    { sharedAs }: { sharedAs?: string } = {},
  ): Promise<Results<T>> {
    const run: Queries['transaction'] = sharedAs ? (work) => sharedTransaction(sharedAs, work) : usual.transaction;
    return inOneTrip(run, (sql) => Promise.all(statements(sql))) as Promise<Results<T>>;
  }

  return { ...usual, hot, sharedTransaction, together, close: () => pool.end() };
}
