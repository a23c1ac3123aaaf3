import { LIMITS, SECOND } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

async function leases() {
  const { api } = world;
  const personaId = await api.persona();
  const path = `/v1/personas/${personaId}/leases`;
  return {
    path,
    personaId,
    ask: (holder, more) => api.put(`${path}/job`, { holder, ttlSeconds: 10, ...more }),
    release: (holder) => api.delete(`${path}/job?holder=${holder}`),
    list: () => api.all(path),
  };
}

test('a lease has one holder until it expires or is given up, and counts who waits', async () => {
  const { ask, release, list } = await leases();
  const first = await ask('a');
  expect(first).toMatchObject({ name: 'job', held: true, holder: 'a', waiting: 0, lowestWaitingLoad: null });
  expect(await ask('b', { ttlSeconds: 2 })).toMatchObject({ held: false, holder: 'a', waiting: 1 });
  await ask('c');
  await ask('c');
  expect(await ask('a', { ttlSeconds: 1 })).toMatchObject({ held: true, expiresAt: first.expiresAt, waiting: 2 });
  await release('c');
  expect(await list()).toMatchObject([{ holder: 'a', waiting: 1 }]);

  await world.pass(9 * SECOND);
  expect(await list()).toMatchObject([{ holder: 'a', waiting: 0 }]);
  await world.pass(SECOND);
  expect(await list()).toEqual([]);
  expect((await ask('b')).held).toBe(true);
  await release('a');
  expect((await ask('a')).held).toBe(false);
  await release('b');
  expect(await ask('a')).toMatchObject({ held: true, waiting: 0 });
});

test('a freed lease is kept a while for a waiter with a lower load', async () => {
  const { ask, release } = await leases();
  await ask('busy', { load: 3 });
  await ask('idle', { load: 1 });
  expect(await ask('busy', { load: 3 })).toMatchObject({ held: true, lowestWaitingLoad: 1 });
  await release('busy');
  expect([(await ask('busy', { load: 2 })).held, (await ask('idle', { load: 1 })).held]).toEqual([false, true]);

  await ask('dead');
  await release('idle');
  expect((await ask('busy', { load: 2 })).held).toBe(false);
  await world.pass(5 * SECOND);
  expect((await ask('busy', { load: 2 })).held).toBe(true);
});

test('of many who ask at once, one gets a new lease, and one an expired one', async () => {
  const { ask, list } = await leases();
  for (const round of ['new', 'expired']) {
    const answers = await Promise.all(Array.from({ length: 20 }, (_, at) => ask(`${round} ${at}`)));
    expect(answers.filter(({ held }) => held)).toHaveLength(1);
    expect(new Set(answers.map(({ holder }) => holder)).size).toBe(1);
    expect(await list()).toMatchObject([{ waiting: 19 }]);
    await world.pass(10 * SECOND);
  }
});

test('leases are limited in time and number, expired ones make room, and all go with their persona', async () => {
  const { path, personaId } = await leases();
  const take = (name, ttlSeconds = 5) => world.api.raw('PUT', `${path}/${name}`, { holder: 'a', ttlSeconds });
  expect([(await take('x', 0)).status, (await take('x', LIMITS.leaseSeconds + 1)).status]).toEqual([400, 400]);
  const answers = await Promise.all(Array.from({ length: LIMITS.leases + 2 }, (_, at) => take(at)));
  expect(answers.flatMap(({ body }) => body.code ?? [])).toEqual(['too_many_leases', 'too_many_leases']);

  await world.pass(5 * SECOND);
  expect((await take('last')).body.held).toBe(true);
  const stored = () => world.db.query("select name from leases where name <> 'job'");
  expect(await stored()).toEqual([{ name: 'last' }]);
  await world.api.delete(`/v1/personas/${personaId}`);
  expect(await stored()).toEqual([]);
});
