import type { EmbeddedServer } from './embedded-server.ts';

/** Every table is vacuumed, and the log trimmed, once in this many round trips. */
const ROUND = 10_000;

/** `analyze` itself leaves dead rows in `pg_statistic`. */
const CHORES = `select format('vacuum (analyze) %I.%I', schemaname, tablename) as chore from pg_tables
  where schemaname not in ('pg_catalog', 'information_schema') or tablename = 'pg_statistic'`;

/**
 * Vacuums PGlite and trims its log, since it does neither by itself. The chores are spread evenly over a round, because
 * all at once they would keep every user waiting for most of a second.
 */
export class Upkeep {
  #chores: string[] = [];
  #tripsBetween = 1;
  #tripsLeft = ROUND / 10;

  constructor(private readonly server: EmbeddedServer) {}

  countTrip(): void {
    this.#tripsLeft -= 1;
  }

  /** Runs the next chore if it is due. The caller has the connection, outside a transaction. A failure waits for the next round. */
  async runDueChore(): Promise<void> {
    if (this.#tripsLeft > 0) return;
    await this.server
      .use(0, async (database) => {
        if (this.#chores.length === 0) {
          const { rows } = await database.query<{ chore: string }>(CHORES);
          this.#chores = ['checkpoint', ...rows.map(({ chore }) => chore)];
          this.#tripsBetween = ROUND / this.#chores.length;
        }
        await database.exec(this.#chores.shift() as string);
      })
      .catch(() => {});
    this.#tripsLeft = Math.floor(this.#tripsBetween);
  }
}
