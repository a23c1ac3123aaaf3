import { SECOND } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { makeCollection } from '@kith/fixtures/collections';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

test("a room's passages and lore reach each of its personas there, and a persona's own reach no other", async () => {
  const { api, model } = world;
  const lore = { entries: { 0: { uid: 0, key: ['dragon'], content: 'It fears {{char}}.' } } };
  await makeCollection(world, 'world', {
    'map.md': '# Dragon\n\nThe dragon sleeps under Karst.',
    'lore.json': JSON.stringify(lore),
  });
  await makeCollection(world, 'diary', { 'diary.md': '# Dragon\n\nThe dragon owes me money.' });
  const room = await TestRoom.of(api, ['mina', 'theo'], { respond: 'all', collections: ['world'] });
  await api.patch('/v1/personas/mina', { collections: ['diary'] });
  await api.post(`${room.path}/memories`, { text: 'It has one eye.', keys: ['dragon'] });
  await world.pass();
  const known = ({ prompt }) =>
    ['Karst', 'fears Mina', 'fears Theo', 'one eye', 'owes me'].filter((text) => prompt.includes(text));

  await room.say('ana', 'where is the dragon?');
  await world.pass(SECOND);
  expect(Object.fromEntries(model.named('reply').map((call) => [speakerOf(call), known(call)]))).toEqual({
    Mina: ['Karst', 'fears Mina', 'one eye', 'owes me'],
    Theo: ['Karst', 'fears Theo', 'one eye'],
  });
  await api.say('theo', 'where is the dragon?');
  await world.pass(SECOND);
  expect(known(model.named('reply').at(-1))).toEqual([]);
});

test('a collection that a room draws on cannot be deleted', async () => {
  const { api } = world;
  const { path } = await makeCollection(world, 'world');
  const room = await TestRoom.of(api, ['mina'], { id: 'tavern', collections: ['world'] });
  expect(await api.get(path)).toMatchObject({ personaIds: [], roomIds: ['tavern'] });
  expect((await api.raw('DELETE', path)).body).toMatchObject({
    code: 'collection_in_use',
    detail: expect.stringContaining('Rooms draw on this collection: "tavern".'),
  });
  await room.change({ collections: [] });
  await api.delete(path);
});

test('a bound key sees the collections of its own rooms, and of no room that has another persona', async () => {
  const { api } = world;
  for (const id of ['own', 'mixed']) await makeCollection(world, id);
  await TestRoom.of(api, ['mina', 'theo'], { id: 'mixed', collections: ['own', 'mixed'] });
  await api.post('/v1/rooms', { id: 'own', personaIds: ['mina'], collections: ['own'] });
  const bound = new Api(api.url, (await api.post('/v1/keys', { role: 'admin', personaIds: ['mina'] })).key);
  expect(await bound.all('/v1/collections')).toMatchObject([{ id: 'own', roomIds: ['own'] }]);
  expect((await bound.patch('/v1/rooms/own', { name: 'Ours', collections: ['own'] })).name).toBe('Ours');
  const refused = await bound.raw('PATCH', '/v1/rooms/own', { collections: ['own', 'mixed'] });
  expect(refused.body.errors).toMatchObject([{ path: 'collections.1' }]);
});
