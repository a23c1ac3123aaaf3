import { LIMITS } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const note = (api, id, externalId) =>
  api.raw('PUT', `/v1/messages/${id}/external-ids/${encodeURIComponent(externalId)}`);
const idsAt = async (api, path) => (await api.all(path)).map(({ id }) => id);
const stored = async (id) => (await world.db.query('select from external_ids where message_id = $1', [id])).length;
const tokenOf = async (userId) => new Api(world.api.url, (await world.api.post('/v1/tokens', { userId })).token);

test("a message is found by its ids in its own chat only, and keeps them when deleted until the chat's end", async () => {
  const { api } = world;
  const personaId = await api.persona();
  const { id, conversationId } = await api.say(personaId, 'hi', { clientId: 'c1' });
  const other = await api.say(personaId, 'hi', { userId: 'ben', clientId: 'c1' });
  await api.say(personaId, 'more', { clientId: 'c2' });
  for (const externalId of ['9', '1/2 %', '9']) expect((await note(api, id, externalId)).status).toBe(204);
  await note(api, other.id, '9');

  const list = `/v1/conversations/${conversationId}/messages`;
  expect(await api.get(`/v1/messages/${id}`)).toMatchObject({
    conversationId,
    text: 'hi',
    externalIds: ['9', '1/2 %'],
  });
  for (const query of ['externalId=9', 'clientId=c1', 'clientId=c1&externalId=9'])
    expect(await idsAt(api, `${list}?${query}`)).toEqual([id]);
  expect(await idsAt(api, `${list}?clientId=c2&externalId=9`)).toEqual([]);

  await api.delete(`/v1/messages/${id}`);
  expect((await api.raw('GET', `/v1/messages/${id}`)).status).toBe(404);
  expect(await idsAt(api, `${list}?externalId=9`)).toEqual([]);
  expect(await api.all(`/v1/messages/${id}/external-ids`)).toEqual(['9', '1/2 %']);
  const { conversations } = await api.get('/v1/users/ana/export');
  expect(conversations.find((each) => each.id === conversationId).externalIds).toContainEqual({
    messageId: id,
    externalId: '9',
  });

  await api.delete(`/v1/conversations/${conversationId}`);
  expect([await stored(id), await stored(other.id)]).toEqual([0, 1]);
  expect((await note(api, id, '9')).body.code).toBe('message_not_found');
});

test('a message takes no more external ids than the limit, also when they come at once', async () => {
  const { api } = world;
  const { id } = await api.say(await api.persona(), 'hi');
  const answers = await Promise.all(Array.from({ length: LIMITS.externalIds + 1 }, (_, at) => note(api, id, at)));
  expect(answers.flatMap(({ body }) => body?.code ?? [])).toEqual(['too_many_external_ids']);
});

test("a bound chat key does a bridge's work in a room, a token sees none of it, and erasure takes the user's ids", async () => {
  const { api } = world;
  const personaId = await api.persona();
  const bridge = new Api(api.url, (await api.post('/v1/keys', { role: 'chat', personaIds: [personaId] })).key);
  await bridge.post('/v1/rooms', { id: 'chat:1', personaIds: [personaId], respond: 'manual' });
  const list = '/v1/rooms/chat:1/messages';
  const { id: own } = await bridge.post(list, { userId: 'cleo', text: 'one', clientId: 'c' });
  const { id: others } = await bridge.post(list, { userId: 'dev', text: 'two', clientId: 'c' });
  const { id: bubble } = await bridge.post(list, { personaId, text: 'three' });
  for (const id of [own, others, bubble]) await note(bridge, id, `x-${id}`);

  await bridge.patch(`/v1/messages/${bubble}`, { status: 'undelivered' });
  await bridge.patch(`/v1/messages/${own}`, { text: 'edited' });
  await bridge.put(`/v1/messages/${own}/reaction`, { emoji: '👍', userId: 'dev' });
  expect(await bridge.get(`/v1/messages/${bubble}`)).toMatchObject({
    roomId: 'chat:1',
    personaId,
    status: 'undelivered',
  });
  expect(await bridge.all(`${list}?externalId=x-${own}`)).toMatchObject([
    { text: 'edited', reactions: [{ userId: 'dev' }] },
  ]);
  expect(await idsAt(bridge, `${list}?clientId=c`)).toEqual([own, others]);

  const token = await tokenOf('cleo');
  expect(await idsAt(token, `${list}?clientId=c`)).toEqual([own]);
  expect((await token.raw('GET', `${list}?externalId=x-${own}`)).status).toBe(403);

  await bridge.delete(`/v1/messages/${own}`);
  expect(await bridge.all(`/v1/messages/${own}/external-ids`)).toEqual([`x-${own}`]);
  expect((await api.get('/v1/users/cleo/export')).rooms[0].externalIds).toEqual([
    { messageId: own, externalId: `x-${own}` },
  ]);
  await api.delete('/v1/users/cleo');
  expect([await stored(own), await stored(others)]).toEqual([0, 1]);
  await api.delete('/v1/rooms/chat:1');
  expect([await stored(others), await stored(bubble)]).toEqual([0, 0]);
});
