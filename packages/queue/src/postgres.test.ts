import { SILENT } from '@kith/contracts';
import { openEmbedded } from '@kith/store';
import { expect, onTestFinished, test } from 'vitest';
import { postgresBackend } from './postgres.ts';
import { Queues } from './queues.ts';

test('queues and workers that open while the database is away run jobs once it is back', async () => {
  const pool = await openEmbedded();
  const backend = await postgresBackend(pool);
  const { connect } = pool;
  let refused = 0;
  pool.connect = async () => {
    refused += 1;
    throw new Error('Connection terminated');
  };

  const queues = new Queues(backend, Date, SILENT);
  const ran = [];
  const workers = queues.work('delivery', { live: 1, background: 1 }, async (step) => void ran.push(step));
  onTestFinished(() =>
    workers
      .close()
      .then(() => queues.close())
      .then(() => pool.end()),
  );
  await expect.poll(() => refused).toBeGreaterThan(0);
  pool.connect = connect;

  const step = { kind: 'deliver', subject: 'a.b', revision: 1, dueAt: 0, lane: 'live' };
  queues.add([step]);
  await expect.poll(() => ran).toEqual([step]);
});
