import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();
const PATH = '/v1/personas/mina';
const inRooms = { nicknames: ['Mimi'], keywords: ['tulip'], talkativeness: 0.2 };

test('settings for rooms are stored, replaced whole, compared part by part and restored', async () => {
  await world.api.persona({ id: 'mina', inRooms });
  await world.pass();
  const before = await world.api.get(PATH);
  expect(before.inRooms).toEqual(inRooms);

  const changed = await world.api.patch(PATH, { inRooms: { nicknames: ['Mimi'], talkativeness: 0 } });
  expect((await world.api.get(`${PATH}/versions/${changed.version}`)).changes).toEqual([
    { field: 'inRooms.talkativeness', before: 0.2, after: 0 },
    { field: 'inRooms.keywords', before: ['tulip'], after: null },
  ]);
  await world.api.post(`${PATH}/versions/${before.version}/restore`);
  expect((await world.api.get(PATH)).inRooms).toEqual(inRooms);
});

test('a version from before there were rooms restores to no settings', async () => {
  await world.api.persona({ id: 'mina' });
  await world.pass();
  const { version } = await world.api.get(PATH);
  await world.api.patch(PATH, { inRooms });
  await world.db.query(
    "update persona_versions set content = (content::jsonb #- '{persona,inRooms}')::json where version <= $1",
    [version],
  );
  await world.api.post(`${PATH}/versions/${version}/restore`);
  expect((await world.api.get(PATH)).inRooms).toEqual({});
});

test('a file has the settings, and asks for a newer Kith, only if there are any', async () => {
  await world.api.persona({ id: 'mina' });
  const plain = await world.api.get(`${PATH}/export`);
  expect([plain.inRooms, plain.upgradeKithIfUnknown]).toEqual([undefined, 2]);

  await world.api.patch(PATH, { inRooms });
  const file = await world.api.get(`${PATH}/export`);
  expect(file).toMatchObject({ inRooms, upgradeKithIfUnknown: 4 });
  await world.api.post('/v1/personas/import?id=copy', file);
  expect((await world.api.get('/v1/personas/copy')).inRooms).toEqual(inRooms);
  await world.api.post('/v1/personas/import?id=copy&replace=true', plain);
  expect((await world.api.get('/v1/personas/copy')).inRooms).toEqual({});
});

test.each([
  ['inRooms.talkativeness', { talkativeness: 1.5 }],
  ['inRooms.nicknames', { nicknames: Array(11).fill('Mimi') }],
  ['inRooms.keywords.0', { keywords: [' '] }],
  ['inRooms.keywords.0', { keywords: ['a'.repeat(65)] }],
])('a faulty %s is refused by its name', async (path, faulty) => {
  const { status, body } = await world.api.raw('POST', '/v1/personas', {
    displayName: 'M',
    seed: 's',
    inRooms: faulty,
  });
  expect([status, body.detail]).toEqual([400, expect.stringContaining(path)]);
});
