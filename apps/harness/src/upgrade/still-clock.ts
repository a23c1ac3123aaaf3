import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Instant } from '@kith/contracts';
import { type ThrowawayPostgres, temporaryFolder } from '@kith/testkit';

/** This clock stands at a time in a file, which a released Kith and its Postgres both read. */
export class StillClock {
  readonly #folder = temporaryFolder('clock');
  readonly #file = join(this.#folder, 'now');
  readonly env = {
    CLOCK_FILE: this.#file,
    NODE_OPTIONS: `--import=${new URL('still-date.mjs', import.meta.url)}`,
  };

  constructor(private now: Instant) {
    // Postgres may run as another user.
    chmodSync(this.#folder, 0o755);
    this.pass(0);
  }

  pass(ms: number): void {
    this.now += ms;
    writeFileSync(`${this.#file}.next`, String(this.now));
    renameSync(`${this.#file}.next`, this.#file);
  }

  /** Kith goes by its database's clock, so that one is hidden behind a function of the same name. */
  async hold(postgres: ThrowawayPostgres): Promise<void> {
    await postgres.query(
      `create schema still;
       create function still.clock_timestamp() returns timestamptz language sql
         as $$ select to_timestamp(pg_read_file('${this.#file}')::numeric / 1000) $$;
       alter role current_user set search_path = public, still, pg_catalog`,
    );
  }

  async release(postgres: ThrowawayPostgres): Promise<void> {
    await postgres.query('alter role current_user reset search_path; drop schema still cascade');
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true });
  }
}
