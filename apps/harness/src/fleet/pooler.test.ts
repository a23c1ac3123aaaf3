import { Installation } from '@kith/fixtures/installation';
import { ROOT } from '@kith/fixtures/kith';
import { isPooled } from '@kith/store';
import { Child, ThrowawayPostgres, ThrowawayRedis } from '@kith/testkit';
import pg from 'pg';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { examine, expectRefusal, expectReplies, launchOne } from './commands.ts';

let postgres: ThrowawayPostgres;
beforeEach(async () => {
  postgres = await ThrowawayPostgres.start();
});
afterEach(() => postgres?.remove());

async function startPooler(options = {}): Promise<string> {
  const { url, child } = await postgres.startPooler(options);
  onTestFinished(async () => void (await child.end()));
  return url;
}

/** Another program finds each of the pooler's connections as Postgres made it. */
async function expectNothingLeft(url: string): Promise<void> {
  const other = new pg.Client(url);
  await other.connect();
  for (let turn = 0; turn < 4; turn++) {
    const { rows } = await other.query(
      "select name from pg_prepared_statements union all select name from pg_settings where source = 'session' and name <> 'application_name'",
    );
    expect(rows).toEqual([]);
  }
  await other.end();
}

const schemasWithSteps = () => postgres.query("select schemaname from pg_tables where tablename = 'steps'");

test.each([
  ['with', 'true'],
  ['without', undefined],
])('behind PgBouncer %s its setting, turns are answered and nothing is left on a connection', async (_, setting) => {
  const [url, redis] = [await startPooler(), await ThrowawayRedis.start()];
  onTestFinished(() => redis.down());
  const env = { DATABASE_URL: url, REDIS_URL: redis.url, KITH_DATABASE_POOLER: setting };
  const kith = await Installation.launch({
    mode: 'embedded',
    roles: ['gateway', 'start'],
    env: { ...env, KITH_WEBHOOK_ALLOW: '127.0.0.0/8' },
  });
  onTestFinished(() => kith.remove());
  const { api, receiver } = kith;

  await api.subscribe(receiver);
  const personaId = await api.persona();
  for (const text of ['one', 'two']) {
    const receipts = await Promise.all(
      Array.from({ length: 20 }, (_, n) => api.say(personaId, text, { userId: `u${n}` })),
    );
    await Promise.all(receipts.map(({ id }) => receiver.settled(id)));
    expect((await api.bubbles(receipts[19].conversationId)).at(-1)).toBe(`re: ${text}`);
  }
  expect(kith.output).not.toMatch(/"level":50|prepared statement/);
  expect(await examine(env)).toContain('behind a pooler');
  await expectNothingLeft(url);
  expect(await schemasWithSteps()).toEqual([{ schemaname: 'public' }]);
});

test('behind PgBouncer without Redis, the start names the settings before it makes a table', async () => {
  const url = await startPooler();
  await expectRefusal({ DATABASE_URL: url }, /pooler .* KITH_DATABASE_POOLER=true and REDIS_URL/);
  await expectNothingLeft(url);
  expect(await schemasWithSteps()).toEqual([]);
});

test('PgBouncer in session mode carries turns without Redis', async () => {
  await expectReplies(await launchOne({ DATABASE_URL: await startPooler({ mode: 'session', size: 50 }) }));
});

test('the library leaves nothing on a pooler either', async () => {
  const url = await startPooler();
  const script = `import { createMemoryStore, Persona } from 'kith';
    const memory = await createMemoryStore('${url}');
    await new Persona('Mina', 'Mina is a florist.', { memory }).ready();
    await memory.close();`;
  const program = new Child(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  expect(await program.exited, program.output).toBe(0);
  await expectNothingLeft(url);
});

test('a pooler is told by how it shares, whatever its size and order', async () => {
  expect(await isPooled(postgres.url)).toBe(false);
  for (const [options, pooled] of [
    [{ size: 1 }, true],
    [{ size: 20, byTurns: false }, true],
    [{ mode: 'statement' }, true],
    [{ mode: 'session', size: 2 }, false],
  ] as const)
    expect([options, await isPooled(await startPooler(options))]).toEqual([options, pooled]);
});
