import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@kith/contracts';
import pg from 'pg';
import { connectFailure, isLasting } from './connect-failures.ts';
import { describe, isOutage } from './errors.ts';
import type { Client, Pool } from './pool.ts';
import { SET_SESSION_COSTS, SET_SESSION_LIMITS } from './session.ts';

interface PoolOptions {
  size: number;
  log: Log;
  /** The schema of BullMQ's tables, for the pool that it uses. */
  searchPath?: string;
  /** The URL leads to a pooler, so connections get no settings: those would affect other programs and miss Kith. */
  pooler?: boolean;
  /** Turns off the time limits, for migrations. Any other pool gives up on a server that has stopped answering. */
  noTimeouts?: boolean;
}

export function openPostgres(url: string, { size, log, searchPath, noTimeouts, pooler }: PoolOptions): Pool {
  const settings = `${SET_SESSION_LIMITS}; ${searchPath ? `set search_path = ${searchPath}` : SET_SESSION_COSTS}`;
  const pool = new pg.Pool({
    connectionString: url,
    max: size,
    keepAlive: true,
    connectionTimeoutMillis: 5000,
    idleTimeoutMillis: 60_000,
    fallback_application_name: 'kith',
    ...(noTimeouts ? {} : { query_timeout: 15_000 }),
    async onConnect(client) {
      // The pool listens only to idle clients. With no listener, the error of a cut transaction would end the process.
      client.on('error', (error) => {
        (client as Pick<Client, 'endedBy'>).endedBy ??= error;
      });
      if (!noTimeouts && !pooler) await client.query(settings);
    },
  });
  // Each of BullMQ's queues and workers adds a listener.
  pool.setMaxListeners(0);
  pool.on('error', (error) => log.debug({ error: describe(error) }, 'An idle database connection was lost'));
  return pool as Pool;
}

/**
 * Waits until Postgres answers, so that Kith can start first. A refusal that waiting cannot mend, such as a bad
 * password, throws at once.
 */
export async function waitForPostgres(pool: Pool, log: Log, { tries } = { tries: 30 }): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await pool.query('select 1');
      return;
    } catch (error) {
      if (attempt >= tries || !isOutage(error) || isLasting(error)) throw connectFailure(error);
      if (attempt === 1) log.warn({ error: describe(error) }, `Waiting up to ${tries} s for the database`);
      await sleep(1000);
    }
  }
}
