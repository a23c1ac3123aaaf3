import { SILENT } from '@kith/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, openEmbedded } from '../../driver/index.ts';
import { MIGRATIONS } from '../list.ts';
import { migrate } from '../migrate.ts';
import { knowledge } from './index.ts';

test("what a client added to a persona's space before the migration waits for a step", async () => {
  const db = createDatabase(await openEmbedded());
  onTestFinished(db.close);
  await migrate(db, {}, SILENT, MIGRATIONS.slice(0, 1));
  await db.query(`with made as (
      insert into personas values ('per_1', 'mina', 'Mina', 'ready', null, 'UTC', 'en', null, 'human', '[]', true, true,
        'auto', 'host', '{}', null, '{}', '{}', false, false, false, '{}', 0) returning key)
    insert into profiles select key, 'A seed.', '{}', null from made`);
  await migrate(db, {}, SILENT, MIGRATIONS.slice(0, MIGRATIONS.indexOf(knowledge)));
  for (const statement of [
    "insert into spaces select name, name, name, null, null, '', '' from unnest(array['per_1', 'default']) name",
    "insert into facts select s.id || n, s.id, 'A fact.', null, null, null, null, '', '' from spaces s, generate_series(1, 1200) n",
    "insert into fact_index values ('per_17', 1, 'per_1', 'persona', 'added', null, 0, null, false, false, null, null, '{}', '{}')",
    "insert into topics values ('t', 'per_1', 'Lena', 'lena', 'custom', 'mixed', null, null, '', '')",
    "insert into topic_aliases values ('a', 'per_1', 't', 'sister', 'sister', 0, '', '')",
  ])
    await db.query(statement);
  await migrate(db, {}, SILENT);

  const counts = 'select space_id, count(fact_id) as facts, count(alias_id) as aliases from unadopted group by 1';
  expect(await db.query(counts)).toEqual([{ spaceId: 'per_1', facts: 1199, aliases: 1 }]);
  expect(await db.query("select subject from steps where kind = 'adopt'")).toEqual([{ subject: 'per_1' }]);
});
