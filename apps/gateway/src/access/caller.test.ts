import { ROUTES } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { routesOf, setScene } from '@kith/fixtures/walk';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

test.each([
  ['admin', null],
  ['admin', ['secret', 'other', 'new']],
  ['read', null],
  ['read', ['secret', 'other']],
  ['chat', null],
  ['user', null],
])('the role %s, bound to %j, is told of just the operations that its role allows', async (role, personaIds) => {
  const { api } = world;
  const scene = await setScene(world);
  const { key, token } = await (role === 'user'
    ? api.post('/v1/tokens', { userId: 'ana' })
    : api.post('/v1/keys', { role, personaIds }));
  const caller = new Api(api.url, key ?? token);
  const told = await caller.get('/v1/caller');
  const allowed = [];
  for (const { name, call } of await routesOf(api, scene))
    if (!/^This (needs a key|spans all)/.test((await call(caller)).body.detail)) allowed.push(name);
  expect({ ...told, operations: told.operations.sort() }).toEqual({ role, personaIds, operations: allowed.sort() });
  expect(allowed.length === Object.keys(ROUTES).length).toBe(role === 'admin' && !personaIds);
});
