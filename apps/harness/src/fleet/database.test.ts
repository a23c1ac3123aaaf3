import { Api } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { kith } from '@kith/fixtures/kith';
import { IdentityDB } from 'identitydb';
import { afterAll, beforeAll, expect, test } from 'vitest';

let fleet: Installation;
beforeAll(async () => {
  fleet = await Installation.launch();
  await fleet.api.subscribe(fleet.receiver);
});
afterAll(() => fleet?.remove());

test('a stock IdentityDB client reads the facts that Kith wrote', async () => {
  const { api, receiver, model } = fleet;
  model.scripts.memory_extraction = () => ({
    facts: [{ text: 'The user lives in Porto.', topics: ['Home  Town', 'home town', 'Portugal'], sources: ['m1'] }],
  });
  const { id, conversationId: spaceName } = await api.say(await api.persona(), 'I moved to Porto');
  await receiver.settled(id);
  await api.post(`/v1/conversations/${spaceName}/sleep`);
  await receiver.events.find(({ type }) => type === 'memory.consolidated');

  const stock = await IdentityDB.connect({ client: 'postgres', connectionString: fleet.postgres.url });
  await stock.initialize();
  const facts = await stock.getTopicFacts('HOME TOWN', { spaceName });
  await stock.close().catch(() => {});
  expect(facts).toMatchObject([
    {
      statement: 'The user lives in Porto.',
      metadata: { about: 'user', messageIds: [id] },
      topics: [{ normalizedName: 'home town' }, { name: 'Portugal' }],
    },
  ]);
});

test('Kith recalls the facts and aliases that a stock client adds, with no rights on other tables', async () => {
  const { api, receiver, model, postgres } = fleet;
  const personaId = await api.persona();
  const { memorySpace: spaceName } = await api.get(`/v1/personas/${personaId}`);
  await postgres.query(`create role stock login password 'stock';
    grant select, insert, update on spaces, topics, facts, fact_topics, topic_aliases to stock`);
  const url = Object.assign(new URL(postgres.url), { username: 'stock', password: 'stock' });

  const stock = await IdentityDB.connect({ client: 'postgres', connectionString: url.href });
  const { id } = await stock.addFact({ spaceName, statement: 'Lena moved to Oslo.', topics: [{ name: 'Lena' }] });
  const others = Array.from({ length: 60 }, (_, n) => ({
    statement: `Order ${n} is paid.`,
    topics: [{ name: `o${n}` }],
  }));
  await Promise.all(others.map((fact) => stock.addFact({ spaceName, ...fact })));
  await stock.addTopicAlias('Lena', 'your sister', { spaceName });
  await stock.close().catch(() => {});

  const path = `/v1/personas/${personaId}/memories`;
  await expect
    .poll(async () => (await api.get(`${path}?query=sister`)).data)
    .toMatchObject([{ id, topics: ['Lena'], aliases: [{ alias: 'your sister', topic: 'Lena' }] }]);
  expect((await api.all(path)).filter(({ text }) => text.startsWith('Order'))).toHaveLength(60);
  await receiver.settled((await api.say(personaId, 'How is your sister?')).id);
  expect(model.named('reply').at(-1)?.prompt).toContain('Lena moved to Oslo.');
});

test("a worker's metrics need a key, and tell how late its steps start", async () => {
  await fleet.receiver.settled((await fleet.api.say(await fleet.api.persona(), 'hi')).id);
  const { url } = fleet.member('memory');
  expect((await new Api(url, null).raw('GET', '/metrics')).status).toBe(401);
  expect(await new Api(url).get('/metrics')).toMatch(
    /kith_step_lateness_seconds_count\{kind="recall",lane="live"\} [1-9]/,
  );
});

test('a worker that cannot get its overdue steps is not ready, and is again once it can', async () => {
  const worker = new Api(fleet.member('memory').url, null);
  await fleet.redis.down();
  const { id } = await fleet.api.say(await fleet.api.persona(), 'hi');
  await expect
    .poll(async () => (await worker.raw('GET', '/readyz')).body.detail, { interval: 1000 })
    .toContain('memory worker is stuck');
  expect((await fleet.api.get('/readyz')).stalled).toContain('memory');
  await fleet.redis.up();
  await fleet.receiver.settled(id);
  expect((await worker.raw('GET', '/readyz')).status).toBe(200);
});

test('a process runs on a newer schema that allows it, though it does not export one', async () => {
  await fleet.postgres.query('insert into kith_migrations select max(version) + 1, max(version) from kith_migrations');
  await fleet.end('SIGTERM');
  await fleet.start();
  await fleet.receiver.settled((await fleet.api.say(await fleet.api.persona(), 'hi')).id);
  const backup = kith(['export', 'kith.gz'], fleet.folder, fleet.env);
  expect([await backup.exited, backup.output]).toEqual([1, expect.stringContaining('Export with the newer one')]);
});

test('a process refuses a schema that needs newer code', async () => {
  await fleet.postgres.query(
    'insert into kith_migrations select max(version) + 1, max(version) + 1 from kith_migrations',
  );
  const worker = kith(['worker', 'memory'], fleet.folder, fleet.env);
  expect([await worker.exited, worker.output]).toEqual([1, expect.stringContaining('Upgrade Kith')]);
});
