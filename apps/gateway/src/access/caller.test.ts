import { ROUTES } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

test.each([
  ['admin', null],
  ['admin', ['mina']],
  ['read', null],
  ['read', ['mina']],
  ['chat', null],
  ['user', null],
])('the role %s, bound to %j, is told of just the operations that its role allows', async (role, personaIds) => {
  const { api } = world;
  const { key, token } = await (role === 'user'
    ? api.post('/v1/tokens', { userId: 'ana' })
    : api.post('/v1/keys', { role, personaIds }));
  const caller = new Api(api.url, key ?? token);
  const told = await caller.get('/v1/caller');
  const allowed = [];
  // The role is checked before the request is, so an unknown parameter keeps an allowed operation from running.
  for (const [name, { method, path }] of Object.entries(ROUTES)) {
    const { status } = await caller.raw(method.toUpperCase(), `${path.replace(/\{\w+\}/g, 'x')}?unknown=1`);
    if (status !== 403) allowed.push(name);
  }
  const userId = role === 'user' ? 'ana' : undefined;
  expect({ ...told, operations: told.operations.sort() }).toEqual({
    role,
    userId,
    personaIds,
    operations: allowed.sort(),
  });
  expect(allowed.length === Object.keys(ROUTES).length).toBe(role === 'admin' && !personaIds);
});
