import { MINUTE } from '@kith/contracts';
import { STEPS } from '@kith/engine';
import { useWorld } from '@kith/fixtures/world';
import { createDatabase, DatabaseUnavailable, openPostgres, type Transaction } from '@kith/store';
import { expect, inject, onTestFinished, test } from 'vitest';

const world = useWorld();

/** Gives this transaction's backend an idle limit of a moment, and returns its process id. */
async function limitIdling(tx: Transaction): Promise<number> {
  const [{ pid }] = await tx.query<{ pid: number }>(
    "select pg_backend_pid() as pid, set_config('idle_in_transaction_session_timeout', '50ms', true)",
  );
  return pid;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const OVERRUNS: [string, string, (tx: Transaction) => Promise<unknown>][] = [
  [
    'blocks its worker past the end of its transaction',
    '25P03',
    async (tx) => {
      for (const pid = await limitIdling(tx); isRunning(pid); );
    },
  ],
  [
    'waits past the end of its transaction',
    '25P03',
    async (tx) => {
      const pid = await limitIdling(tx);
      await expect.poll(() => isRunning(pid), { timeout: MINUTE }).toBe(false);
      await world.db.query('select 1');
    },
  ],
  [
    'has a statement that times out',
    '57014',
    async (tx) => {
      await tx.query("select set_config('statement_timeout', '50ms', true)");
      await tx.query('select pg_sleep(60)');
    },
  ],
];

test.each(OVERRUNS)('a step that %s ends as failed', async (_, code, overrun) => {
  const { turnId } = await world.api.say(await world.api.persona(), 'a');
  let tries = 0;
  async function run() {
    if (++tries > 6) throw new Error('An attempt was not counted.');
    await world.db.transaction(overrun);
    return [];
  }
  world.handlers.draft = { ...STEPS.draft, run };
  await world.pass(MINUTE);
  expect(await world.api.get(`/v1/turns/${turnId}`)).toMatchObject({ state: 'failed', code: 'step_crashed' });
  expect(world.logged.flatMap(({ err }: { err?: { code: string } }) => (err ? err.code : []))).toEqual(
    Array(6).fill(code),
  );
});

test.each(OVERRUNS)('work that %s does not fail the work that shared it', async (_, code, overrun) => {
  const [culprit, neighbour] = await Promise.allSettled([
    world.db.sharedTransaction('test', overrun),
    world.db.sharedTransaction('test', (tx) => tx.query('select 1 as one')),
  ]);
  expect(culprit).toMatchObject({ reason: { status: 503, cause: { code } } });
  expect(neighbour).toMatchObject({ value: [{ one: 1 }] });
});

test('Postgres ends a statement before the driver gives up on it', async () => {
  expect(await world.db.query('show statement_timeout')).toEqual([{ statementTimeout: '14s' }]);
});

test.each([
  ['1min', '14s'],
  ['1500ms', '1500ms'],
])("an operator's statement timeout of %s comes to %s", async (set, statementTimeout) => {
  const url = new URL(inject('sharedPostgres'));
  url.searchParams.set('options', `-c statement_timeout=${set}`);
  const db = createDatabase(openPostgres(url.href, { size: 1, log: world.engine.log }));
  onTestFinished(() => db.close());
  expect(await db.query('show statement_timeout')).toEqual([{ statementTimeout }]);
});

test('a server that stays silent until the driver gives up is an outage, and no limit of the work', async () => {
  const pool = openPostgres(inject('sharedPostgres'), { size: 1, log: world.engine.log, noTimeouts: true });
  onTestFinished(() => pool.end());
  Object.assign(pool.options, { query_timeout: 50 });
  const silent = createDatabase(pool).query('select pg_sleep(5)');
  const error = await silent.catch((error) => error);
  expect([error.constructor, error.cause.message]).toEqual([DatabaseUnavailable, 'Query read timeout']);
});
