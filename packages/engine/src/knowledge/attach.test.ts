import { Api } from '@kith/fixtures/api';
import { makeCollection } from '@kith/fixtures/collections';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const keyed = async (settings) => new Api(world.api.url, (await world.api.post('/v1/keys', settings)).key);
const exported = async (id, format = 'json') => world.api.get(`/v1/personas/${id}/export?format=${format}`);

test("a persona's collections are changed, compared and restored like its other fields", async () => {
  const { api } = world;
  for (const id of ['a', 'b']) await makeCollection(world, id);
  await api.persona({ id: 'mina', collections: ['a'] });
  await world.pass();
  const { version } = await api.patch('/v1/personas/mina', { collections: ['b', 'a'] });
  expect((await api.get(`/v1/personas/mina/versions/${version}`)).changes).toEqual([
    { field: 'collections', before: ['a'], after: ['b', 'a'] },
  ]);
  expect((await api.post(`/v1/personas/mina/versions/${version - 1}/restore`)).collections).toEqual(['a']);

  await api.delete('/v1/collections/b');
  const refused = await api.raw('POST', `/v1/personas/mina/versions/${version}/restore`, {});
  expect(refused.body.errors).toEqual([{ path: 'collections.0', message: 'There is no collection with the id "b"' }]);
  expect((await api.raw('PATCH', '/v1/personas/mina', { collections: ['a', 'a'] })).body.detail).toContain('twice');
});

test('a version from before there were collections has none', async () => {
  await makeCollection(world, 'a');
  await world.api.persona({ id: 'mina' });
  await world.pass();
  await world.db.query("update persona_versions set content = (content::jsonb #- '{persona,collections}')::json");
  const { version } = await world.api.patch('/v1/personas/mina', { collections: ['a'] });
  expect((await world.api.get(`/v1/personas/mina/versions/${version}`)).changed).toEqual(['collections']);
  expect((await world.api.post(`/v1/personas/mina/versions/${version - 1}/restore`)).collections).toEqual([]);
});

test.for(['json', 'card'])(
  'a %s file names the collections, and has no such field if there are none',
  async (format) => {
    const { api } = world;
    await makeCollection(world, 'a');
    await api.persona({ id: 'plain' });
    await api.persona({ id: 'tutor', collections: ['a'] });
    const [plain, tutor] = [await exported('plain', format), await exported('tutor', format)];
    expect(JSON.stringify(plain)).not.toContain('collections');

    const copy = await api.post('/v1/personas/import?id=copy', tutor);
    expect(copy.collections).toEqual(['a']);
    expect(copy.warnings.join().includes('`collections`')).toBe(format === 'card');
    expect((await api.post('/v1/personas/import?id=copy&replace=true', plain)).collections).toEqual([]);
  },
);

test('a collection that a persona draws on cannot be deleted', async () => {
  const { api } = world;
  const { path } = await makeCollection(world, 'a');
  await api.persona({ id: 'mina', collections: ['a'] });
  const { status, body } = await api.raw('DELETE', path);
  expect([status, body.code, body.detail]).toEqual([409, 'collection_in_use', expect.stringContaining('"mina"')]);
  expect((await api.get(path)).personaIds).toEqual(['mina']);
  await api.delete('/v1/personas/mina');
  await api.delete(path);
});

test('of attaching and deleting at once, exactly one succeeds', async () => {
  const { api } = world;
  await api.persona({ id: 'mina' });
  for (let round = 0; round < 8; round++) {
    const { id, path } = await makeCollection(world, `c${round}`);
    const both = [api.raw('PATCH', '/v1/personas/mina', { collections: [id] }), api.raw('DELETE', path)];
    expect(['200,409', '400,204']).toContain((await Promise.all(both)).map(({ status }) => status).join());
  }
});

async function twoTenants() {
  await makeCollection(world, 'own', { 'a.txt': 'Our troll is green.' });
  await makeCollection(world, 'foreign', { 'a.txt': 'Their troll is blue.' });
  await world.api.persona({ id: 'mine', collections: ['foreign'] });
  await world.api.patch('/v1/personas/mine', { collections: ['own'] });
  await world.api.persona({ id: 'theirs', collections: ['own', 'foreign'] });
  return keyed({ role: 'admin', personaIds: ['mine', 'second'] });
}

test("a bound key cannot attach another's collection by any path, nor tell that it exists", async () => {
  const bound = await twoTenants();
  const attempts = (collections) => [
    ['POST', '/v1/personas', { id: 'second', displayName: 'B', seed: 'b', collections }],
    ['PATCH', '/v1/personas/mine', { collections }],
    ['POST', '/v1/personas/import?id=second&replace=true', { displayName: 'B', seed: 'b', collections }],
    ['POST', '/v1/personas/import?id=mine&replace=true', { displayName: 'B', seed: 'b', collections }],
    ['POST', '/v1/personas/mine/preview', { text: 'what colour is the troll?', changes: { collections } }],
  ];
  const refusals = async () => {
    const answers = [];
    for (const request of [...attempts(['foreign']), ['POST', '/v1/personas/mine/versions/1/restore', {}]])
      answers.push((await bound.raw(...request)).body);
    return answers;
  };
  const whileItExists = await refusals();
  expect(whileItExists.map(({ errors }) => errors?.[0].path)).toEqual(Array(6).fill('collections.0'));
  await world.api.delete('/v1/personas/theirs');
  await world.api.delete('/v1/collections/foreign');
  expect(await refusals()).toEqual(whileItExists);

  for (const request of attempts(['own'])) expect((await bound.raw(...request)).status).toBeLessThan(300);
});

test('a bound key reads only what its personas draw on, and changes no collection', async () => {
  const bound = await twoTenants();
  expect(await bound.all('/v1/collections')).toMatchObject([{ id: 'own', personaIds: ['mine'] }]);
  expect((await bound.get('/v1/collections/own')).personaIds).toEqual(['mine']);
  for (const rest of ['', '/search?query=troll', '/documents', '/documents/a.txt']) {
    const [own, foreign, missing] = await Promise.all(
      ['own', 'foreign', 'missing'].map((id) => bound.raw('GET', `/v1/collections/${id}${rest}`)),
    );
    expect([own.status, foreign.status]).toEqual([200, 404]);
    expect(JSON.stringify(foreign.body).replace('foreign', 'missing')).toBe(JSON.stringify(missing.body));
  }
  const changes = [
    await bound.raw('POST', '/v1/collections', { id: 'new' }),
    await bound.raw('PUT', '/v1/collections/own/documents/a.txt', 'Changed.'),
    await bound.raw('DELETE', '/v1/collections/own/documents/a.txt'),
    await bound.raw('DELETE', '/v1/collections/own'),
  ];
  expect(changes.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
});

test('events of documents reach only unbound keys and endpoints', async () => {
  const { api, receiver } = world;
  const bound = await twoTenants();
  const endpoints = [await api.subscribe(receiver, { personaIds: ['mine'] }), await api.subscribe(receiver)];
  await api.put('/v1/collections/own/documents/b.txt', 'More.');
  await world.together('ingest');
  const hasAny = async (caller, path) => JSON.stringify(await caller.all(path)).includes('document.ready');
  expect([await hasAny(bound, '/v1/events'), await hasAny(api, '/v1/events')]).toEqual([false, true]);
  expect(await Promise.all(endpoints.map((id) => hasAny(api, `/v1/webhooks/${id}/deliveries`)))).toEqual([false, true]);
});
