import { SILENT } from '@kith/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, openEmbedded } from '../../driver/index.ts';
import { listUsage } from '../../usage-list.ts';
import { MIGRATIONS } from '../list.ts';
import { migrate } from '../migrate.ts';
import { largeFleets } from './index.ts';

test('the usage that is stored goes into the totals of each day', async () => {
  const db = createDatabase(await openEmbedded());
  onTestFinished(db.close);
  await migrate(db, {}, SILENT, MIGRATIONS.slice(0, MIGRATIONS.indexOf(largeFleets)));
  await db.query(`insert into usage_days
    select '2027-03-0' || n % 2 + 1, 'mina', 'u' || n, 'conversation', 'm', 1, 2, 3, 4, 5, 0.5 from generate_series(1, 5) n`);
  await migrate(db, {}, SILENT);

  expect(await listUsage(db, { groupBy: ['day'] }, { from: [], offset: 0 }, 10)).toEqual([
    { day: '2027-03-01', calls: 2, inputTokens: 4, cachedTokens: 6, outputTokens: 8, images: 10, cost: 1 },
    { day: '2027-03-02', calls: 3, inputTokens: 6, cachedTokens: 9, outputTokens: 12, images: 15, cost: 1.5 },
  ]);
});
