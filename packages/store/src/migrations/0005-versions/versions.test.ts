import { SILENT } from '@kith/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, openEmbedded } from '../../driver/index.ts';
import { listPersonas } from '../../persona-list.ts';
import { MIGRATIONS } from '../list.ts';
import { migrate } from '../migrate.ts';
import { versions } from './index.ts';

test('every stored persona gets version 1, and is found without its accents', async () => {
  const db = createDatabase(await openEmbedded());
  onTestFinished(db.close);
  await migrate(db, {}, SILENT, MIGRATIONS.slice(0, MIGRATIONS.indexOf(versions)));
  await db.query(`with made as (
      insert into personas select 'per_' || n, 'id' || n, 'JOSÉ ' || n, 'ready', null, 'UTC', 'en', null, 'human', '[]', true, true,
        'auto', 'host', '{}', null, '{}', '{}', false, false, false, '{}', 0 from generate_series(1, 1200) n returning key)
    insert into profiles select key, 'A seed.', '{}', null from made`);
  await migrate(db, {}, SILENT);

  expect(await listPersonas(db, { search: 'jose' }, 0, 2000)).toHaveLength(1200);
  expect(await listPersonas(db, { search: 'jose 999 id999' }, 0, 2)).toMatchObject([
    { persona: { id: 'id999', version: 1 } },
  ]);
});
