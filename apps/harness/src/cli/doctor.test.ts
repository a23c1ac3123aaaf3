import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, ModelServer, Raw, temporaryFolder } from '@kith/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { kith } from '../kith.ts';

const folder = temporaryFolder('doctor');
afterAll(() => rmSync(folder, { recursive: true }));

test('with nothing set, all is well and nothing is stored', async () => {
  const doctor = kith(['doctor'], folder);
  expect(await doctor.exited).toBe(0);
  expect(doctor.output).toMatch(/ok +database.*\nok +queue.*\nok +model offline/);
  expect(readdirSync(folder)).toEqual([]);
});

test('each model gets one call, and each failure says how to mend it', async () => {
  const model = await ModelServer.start();
  onTestFinished(() => model.server.stop());
  model.scripts.check = ({ body }) =>
    body.model === 'good' ? { ok: true } : new Raw(401, { error: { message: 'Bad key hunter2hunter2' } });
  writeFileSync(
    join(folder, 'kith.config.yaml'),
    `providers: {gpu: {url: "${model.url}", key: hunter2hunter2}}\nmodel: gpu/good\nmodels: {rewrite: gpu/bad}`,
  );
  const closed = `127.0.0.1:${await freePort()}`;
  const doctor = kith(['doctor'], folder, {
    DATABASE_URL: `postgres://u:hunter2@${closed}/x`,
    REDIS_URL: `redis://:hunter2@${closed}`,
  });
  expect(await doctor.exited).toBe(1);
  expect(doctor.lines.items).toEqual([
    expect.stringMatching(/^FAILED +database.*DATABASE_URL/),
    expect.stringMatching(/^FAILED +queue.*REDIS_URL/),
    expect.stringMatching(/^ok +model gpu\/good/),
    expect.stringMatching(/^FAILED +model gpu\/bad.*Set providers\.gpu\.key/),
    'kith: 3 of 4 checks failed.',
  ]);
  expect(doctor.output).not.toContain('hunter2');
  expect(model.calls.items).toHaveLength(2);
});
