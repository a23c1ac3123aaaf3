import { SILENT } from '@kith/contracts';
import { TEST_MODE } from '@kith/fixtures/mode';
import { ThrowawayPostgres } from '@kith/testkit';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createDatabase, migrate, openEmbedded, openPostgres } from '../index.ts';

const NOTES = {
  oldestCode: 1,
  parts: [
    {
      name: 'notes',
      change: `create table notes (id text primary key, word text not null, visits integer not null default 0);
        insert into notes (id, word) select 'n' || n, 'w' || n from generate_series(10, 59) n`,
    },
  ],
};
const COLUMN = { name: 'length', change: 'alter table notes add column length integer' };
const INDEX = { name: 'notes_by_word', indexOn: 'notes (word)', unique: true };
const TOOLS = { lengthOf: (word) => word.length };

/** Counts its visits to each row, so that a batch which ran twice shows. */
const backfill = (afterBatch = (_after) => {}) => ({
  name: 'lengths',
  async backfill(tx, after, tools) {
    const rows = await tx.query('select id, word from notes where id > $1 order by id limit 10', [after]);
    for (const { id, word } of rows)
      await tx.query('update notes set length = $2, visits = visits + 1 where id = $1', [id, tools.lengthOf(word)]);
    afterBatch(after);
    return rows.at(-1)?.id;
  },
});
const upTo = (...parts) => [NOTES, { oldestCode: 1, parts }];

describe.each(TEST_MODE === 'fleet' ? ['Postgres', 'PgBouncer'] : ['PGlite'])('on %s', (place) => {
  let postgres;
  let pooler;
  let db;
  const open = () =>
    createDatabase(openPostgres((pooler ?? postgres).url, { size: 1, log: SILENT, noTimeouts: true }), 'admin');
  const run = (migrations, on = db, log = SILENT) => migrate(on, TOOLS, log, migrations);
  const indexes = () =>
    db.query(
      "select indexrelid::regclass::text as name, indisvalid as valid from pg_index where indrelid = 'notes'::regclass and not indisprimary",
    );
  const visits = () => db.query('select visits, length, count(*) from notes group by 1, 2 order by 1');

  beforeAll(async () => {
    if (place !== 'PGlite') postgres = await ThrowawayPostgres.start();
    if (place === 'PgBouncer') pooler = await postgres.startPooler();
    db = postgres ? open() : createDatabase(await openEmbedded());
  });
  const wipe = () => db.query('drop table if exists notes, kith_migrations, kith_migration_parts');
  beforeEach(async () => {
    await wipe();
    await run([NOTES]);
  });
  afterAll(async () => {
    await db?.close();
    await pooler?.child.end();
    await postgres?.remove();
  });

  test('each kind of part runs once, also one that is added to a migration later', async () => {
    expect(await run(upTo(COLUMN, backfill()))).toBe(1);
    expect(await run(upTo(COLUMN, INDEX, backfill()))).toBe(1);
    expect(await run(upTo(COLUMN, INDEX, backfill()))).toBe(0);
    expect(await visits()).toEqual([{ visits: 1, length: 3, count: 50 }]);
    expect(await indexes()).toEqual([{ name: INDEX.name, valid: true }]);
  });

  test('a new database is set up all or nothing', async () => {
    await wipe();
    await expect(run(upTo(INDEX, { name: 'broken', change: 'select nothing' }))).rejects.toThrow('Cannot set up');
    expect(await db.query("select from pg_tables where schemaname = 'public'")).toEqual([]);
    expect(await run(upTo(COLUMN, INDEX, backfill()))).toBe(2);
    expect(await visits()).toEqual([{ visits: 1, length: 3, count: 50 }]);
    expect(await indexes()).toEqual([{ name: INDEX.name, valid: true }]);
  });

  test('a backfill that is cut off goes on after its last whole batch', async () => {
    const cutOff = backfill((after) => {
      if (after === 'n29') throw new Error('cut off');
    });
    await expect(run(upTo(COLUMN, cutOff))).rejects.toThrow('Cannot finish migration 2 at lengths: cut off.');
    expect(await visits()).toEqual([
      { visits: 0, length: null, count: 30 },
      { visits: 1, length: 3, count: 20 },
    ]);
    await run(upTo(COLUMN, backfill()));
    expect(await visits()).toEqual([{ visits: 1, length: 3, count: 50 }]);
  });

  test('a backfill that stands still is stopped', async () => {
    await expect(run(upTo({ name: 'still', backfill: async () => 'n1' }))).rejects.toThrow('does not get past');
  });

  test('an invalid index that a failed build left is built again', async () => {
    await db.query("insert into notes (id, word) values ('twin', 'w10')");
    await expect(run(upTo(INDEX))).rejects.toThrow('at notes_by_word: could not create unique index');
    expect(await indexes()).toEqual([{ name: INDEX.name, valid: false }]);
    await db.query("delete from notes where id = 'twin'");
    await run(upTo(INDEX));
    expect(await indexes()).toEqual([{ name: INDEX.name, valid: true }]);
  });

  test('old code runs on a newer schema until one, even half applied, names newer code', async () => {
    await run(upTo(COLUMN));
    expect(await run([NOTES])).toBe(0);
    const breaking = { oldestCode: 2, parts: [{ name: 'broken', change: 'select nothing' }] };
    await expect(run([...upTo(COLUMN), breaking])).rejects.toThrow('at broken');
    expect(await run(upTo(COLUMN))).toBe(0);
    await expect(run([NOTES])).rejects.toThrow('needs a Kith that knows version 2. This one knows only 1');
  });

  describe.runIf(place !== 'PGlite')('among other processes', () => {
    function another() {
      const other = open();
      onTestFinished(() => other.close());
      return other;
    }

    /** Holds a write to `notes` open until the function that it gives is called. */
    async function openWrite() {
      const { connection, release } = await new Promise((resolve) => {
        const ended = another().transaction(
          ({ connection }) =>
            new Promise((end) => resolve({ connection, release: () => Promise.all([end(undefined), ended]) })),
        );
      });
      await connection.query("insert into notes (id, word) values ('open', 'www')");
      return release;
    }

    test.each(['in use', 'new'])('six starts at once on a database that is %s do each part once', async (state) => {
      if (state === 'new') await wipe();
      await Promise.all(Array.from({ length: 6 }, () => run(upTo(COLUMN, INDEX, backfill()), another())));
      expect(await visits()).toEqual([{ visits: 1, length: 3, count: 50 }]);
      expect(await indexes()).toEqual([{ name: INDEX.name, valid: true }]);
    });

    test('writes go on while an index is built, and a second process takes over a build that is killed', async () => {
      const release = await openWrite();
      const killed = run(upTo(INDEX), another()).catch((error) => error);
      const building = "from pg_stat_activity where query like 'create unique index%' and wait_event_type = 'Lock'";
      await expect.poll(() => postgres.query(`select ${building}`)).toHaveLength(1);
      await db.query("insert into notes (id, word) values ('during', 'new')");
      const second = run(upTo(INDEX), another());
      await postgres.query(`select pg_terminate_backend(pid) ${building}`);
      expect((await killed).message).toContain('the next start goes on from there');
      await release();
      await second;
      expect(await indexes()).toEqual([{ name: INDEX.name, valid: true }]);
    });

    test('a change that finds its table locked lets other queries pass, and then gets through', async () => {
      const release = await openWrite();
      let migrating;
      await new Promise((warn) => {
        migrating = run(upTo(COLUMN), another(), { ...SILENT, warn });
      });
      expect(await db.query('select count(*) from notes')).toEqual([{ count: 50 }]);
      await release();
      expect(await migrating).toBe(1);
    });
  });
});
