import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { Installation } from '../installation.ts';

test('behind PgBouncer in transaction mode, turns are answered and nothing is left on a connection', async () => {
  const kith = await Installation.launch();
  onTestFinished(() => kith.remove());
  const { api, receiver, postgres } = kith;
  const pooler = await postgres.startPooler();
  onTestFinished(() => pooler.child.end());
  await kith.end('SIGTERM');
  await Promise.all(
    kith.members.map((member) => member.start({ DATABASE_URL: pooler.url, KITH_DATABASE_POOLER: 'true' })),
  );

  await api.subscribe(receiver);
  const personaId = await api.persona();
  for (const text of ['one', 'two']) {
    const receipts = await Promise.all(
      Array.from({ length: 20 }, (_, n) => api.say(personaId, text, { userId: `u${n}` })),
    );
    await Promise.all(receipts.map(({ id }) => receiver.settled(id)));
    expect((await api.bubbles(receipts[19].conversationId)).at(-1)).toBe(`re: ${text}`);
  }
  expect(kith.output).not.toMatch(/"level":[45]0/);

  const other = new pg.Client(pooler.url);
  await other.connect();
  for (let turn = 0; turn < 4; turn++) {
    const { rows } = await other.query(
      "select count(*)::int, current_setting('lock_timeout') as timeout from pg_prepared_statements",
    );
    expect(rows).toEqual([{ count: 0, timeout: '0' }]);
  }
  await other.end();
});
