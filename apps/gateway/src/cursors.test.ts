import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

test('a named cursor is kept for its owner alone, is replaced, and goes with it', async () => {
  const { api } = world;
  const [mina, noor] = [await api.persona({ id: 'mina' }), await api.persona()];
  const { conversationId } = await api.say(mina, 'hi');
  const paths = [`personas/${mina}`, `conversations/${conversationId}`, `personas/${noor}`].map(
    (owner) => `/v1/${owner}/cursors/my%20reader`,
  );
  const read = () =>
    Promise.all(paths.map((path) => api.raw('GET', path).then(({ body }) => body.cursor ?? body.code)));
  for (const [at, cursor] of [
    [0, '1'],
    [0, '2'],
    [1, '7:1'],
  ])
    await api.put(paths[at], { cursor });
  expect(await read()).toEqual(['2', '7:1', 'cursor_not_found']);

  await api.delete(`/v1/personas/${mina}`);
  await api.persona({ id: mina });
  expect(await read()).toEqual(['cursor_not_found', 'conversation_not_found', 'cursor_not_found']);
});

test("a room's cursor goes with the room", async () => {
  const { api } = world;
  const room = { id: 'a:b', personaIds: [await api.persona()] };
  await api.post('/v1/rooms', room);
  await api.put('/v1/rooms/a:b/cursors/reader', { cursor: '7' });
  expect(await api.get('/v1/rooms/a:b/cursors/reader')).toEqual({ name: 'reader', cursor: '7' });
  await api.delete('/v1/rooms/a:b');
  await api.post('/v1/rooms', room);
  expect((await api.raw('GET', '/v1/rooms/a:b/cursors/reader')).body.code).toBe('cursor_not_found');
});
