import { hostname } from 'node:os';
import { type Clock, type Instant, type Log, SECOND } from '@kith/contracts';
import { databaseTime, reportSkew, type Sql, withdrawSkew } from '@kith/store';
import { repeat } from './repeat.ts';
import type { Running } from './shutdown.ts';

/** A skew below this is corrected without a warning. */
export const NOTABLE_SKEW = SECOND;

export const describeSkew = (aheadMs: number): string =>
  `${(Math.abs(aheadMs) / SECOND).toFixed(1)} s ${aheadMs > 0 ? 'ahead of' : 'behind'} the database's`;

/** This clock gives the database's time without a query. Due times and leases then mean the same in every process. */
export class DatabaseClock implements Clock {
  /** This machine's clock is this many milliseconds ahead of the database's. */
  aheadMs = 0;

  constructor(private readonly sql: Sql) {}

  now(): Instant {
    return Date.now() - this.aheadMs;
  }

  /**
   * Updates the skew. The database read its clock between the query and the answer, which bounds the skew on both
   * sides. The estimate moves only as far as those bounds demand, so a slow answer cannot spoil it.
   */
  async measure(): Promise<void> {
    const asked = Date.now();
    const theirs = await databaseTime(this.sql);
    this.aheadMs = Math.min(Math.max(this.aheadMs, asked - theirs - 1), Date.now() - theirs + 1);
  }
}

/**
 * Returns a clock that follows the database's until it is stopped. A notable skew is logged, and stored for `kith
 * doctor`.
 */
export async function followDatabase(sql: Sql, log: Log): Promise<Running & { clock: Clock }> {
  const clock = new DatabaseClock(sql);
  const name = `${hostname()} (pid ${process.pid})`;
  let reported = false;
  async function follow(): Promise<number> {
    await clock.measure();
    const { aheadMs } = clock;
    const notable = Math.abs(aheadMs) >= NOTABLE_SKEW;
    if (notable) await reportSkew(sql, { process: name, aheadMs });
    else if (reported) await withdrawSkew(sql, name);
    if (notable && !reported)
      log.warn({ aheadMs }, `This machine's clock is ${describeSkew(aheadMs)}. Kith goes by the database's`);
    reported = notable;
    return 5 * SECOND;
  }
  // The first answer waits for a connection, so the second is the exact one.
  await clock.measure();
  await clock.measure();
  return { clock, ...repeat('clock', log, follow) };
}
