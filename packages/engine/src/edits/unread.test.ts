import { iso, LIMITS } from '@kith/contracts';
import { Stage, say } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const tokenOf = async (userId) => new Api(world.api.url, (await world.api.post('/v1/tokens', { userId })).token);

async function withThreeUnread() {
  const { api } = world;
  const stage = await new Stage(world).set(null);
  await stage.chat('hi', say('one', 'two', 'three'));
  const path = `/v1/conversations/${stage.conversationId}`;
  const [, ...bubbles] = await api.all(`${path}/messages`);
  return { stage, path, bubbles, unread: async () => (await api.get(path)).unreadCount };
}

test('the count follows what is sent and read, and the mark never moves back', async () => {
  const { path, bubbles, unread } = await withThreeUnread();
  const ana = await tokenOf('ana');
  const read = async (body) => (await ana.raw('POST', `${path}/read`, body)).body.unreadCount;
  expect(await ana.all('/v1/conversations')).toMatchObject([{ unreadCount: 3 }]);
  expect([await read({ messageId: bubbles[1].id }), await read({ messageId: bubbles[0].id })]).toEqual([1, 1]);
  expect((await world.api.get('/v1/users/ana/export')).conversations[0].lastReadMessageId).toBe(bubbles[1].id);
  expect([await read(undefined), await unread()]).toEqual([0, 0]);
  await world.api.post(`${path}/messages`, { author: 'operator', text: 'hello' });
  expect(await unread()).toBe(1);
});

test('writing marks all before it read, and undelivered or imported messages do not count', async () => {
  const { stage, path, bubbles, unread } = await withThreeUnread();
  await world.api.patch(`/v1/messages/${bubbles[0].id}`, { status: 'undelivered' });
  await world.api.post(`${path}/history`, {
    messages: [{ author: 'persona', text: 'old', at: iso(world.clock.now()) }],
  });
  expect(await unread()).toBe(2);
  await stage.post('back');
  expect(await unread()).toBe(0);
  await world.pass();
  expect(await unread()).toBe(1);
});

test("another chat's message or another user's token moves no mark", async () => {
  const { path, unread } = await withThreeUnread();
  const { id } = await world.api.say('mina', 'hi', { userId: 'ben' });
  expect((await world.api.raw('POST', `${path}/read`, { messageId: id })).body.detail).toContain('messageId');
  expect((await (await tokenOf('ben')).raw('POST', `${path}/read`, {})).status).toBe(404);
  expect(await unread()).toBe(3);
});

test('the count stops at its limit', async () => {
  const { bubbles, unread } = await withThreeUnread();
  await world.db.query(
    `insert into messages (id, conversation_id, seq, at, author, text, attachments, metadata, status, terms, counts_as_unread)
     select id || n, conversation_id, seq + n, at, author, text, attachments, metadata, status, terms, true
     from messages, generate_series(1, $2::int) n where id = $1`,
    [bubbles[2].id, 3 * LIMITS.unread],
  );
  expect(await unread()).toBe(LIMITS.unread);
});

test("in a room each user has a count, from their admission on and without others' notices", async () => {
  const { api } = world;
  const room = await quietRoom(world, ['mina']);
  await room.say('ana', 'before Ben came');
  await api.put(`${room.path}/users/ben`, undefined);
  const line = await room.say('ana', 'Mina, I want to die');
  await world.pass();
  const [ana, ben] = [await tokenOf('ana'), await tokenOf('ben')];
  expect((await room.messages()).map(({ author }) => author)).toEqual(['user', 'user', 'system', 'persona']);
  expect(await ana.get(room.path)).toMatchObject({ unreadCount: 2 });
  expect(await ben.all('/v1/rooms')).toMatchObject([{ unreadCount: 2 }]);
  expect(await api.get(room.path)).not.toHaveProperty('unreadCount');

  expect(await ben.post(`${room.path}/read`, { messageId: line.id })).toEqual({ unreadCount: 1 });
  expect(await api.all('/v1/rooms?userId=ben')).toMatchObject([{ unreadCount: 1 }]);
  expect((await api.get('/v1/users/ben/export')).rooms[0].lastReadMessageId).toBe(line.id);
  const read = async (caller, body) => (await caller.raw('POST', `${room.path}/read`, body)).body.code;
  expect([await read(api, {}), await read(api, { userId: 'cleo' }), await read(ben, { userId: 'ana' })]).toEqual([
    'invalid_request',
    'user_not_found',
    'forbidden',
  ]);
  expect(await api.post(`${room.path}/read`, { userId: 'ana' })).toEqual({ unreadCount: 0 });
  expect(await ben.get(room.path)).toMatchObject({ unreadCount: 1 });
});
