import { Stage, say, use } from '@kith/fixtures/acting';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const awaited = async () => (await world.api.get('/v1/fleet')).awaitedApprovals;

test.each([
  ['operator', 1],
  ['user', 0],
])('a call that waits for the %s counts as %i awaited approvals, until it is decided', async (approval, count) => {
  const stage = await new Stage(world).set({ approval });
  await stage.chat('a table?', use('book', { people: 2 }), say('One moment.'));
  expect(await awaited()).toBe(count);
  const [{ id }] = await stage.calls();
  await world.api.post(`/v1/action-calls/${id}/decision`, { approve: false });
  expect(await awaited()).toBe(0);
});

test('the count of personas follows those that are made and deleted, and not one that is refused', async () => {
  const { api } = world;
  for (const id of ['ana', 'bo', 'cy']) await api.persona({ id });
  await expect(api.persona({ id: 'ana', seed: 'Another.' })).rejects.toThrow('409');
  await api.delete('/v1/personas/bo');
  await world.pass();
  expect((await api.get('/v1/fleet')).personas).toBe(2);
});
