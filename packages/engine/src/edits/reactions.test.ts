import { HOUR, LIMITS, MINUTE } from '@kith/contracts';
import { Stage, say } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { tablesWith } from '@kith/fixtures/dump';
import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const pathOf = ({ id }) => `/v1/messages/${id}/reaction`;
const tokenOf = async (userId) => new Api(world.api.url, (await world.api.post('/v1/tokens', { userId })).token);

async function chatted() {
  const stage = await new Stage(world).set(null);
  await stage.chat('hi', say('I got a cat'));
  const messages = () => world.api.all(`/v1/conversations/${stage.conversationId}/messages`);
  const [own, bubble] = await messages();
  return { stage, messages, own, bubble };
}

test('a user has one reaction on a message, and only a change is an event', async () => {
  const { stage, messages, bubble } = await chatted();
  const ana = await tokenOf('ana');
  const heart = { emoji: '❤️', author: 'user', userId: 'ana' };
  await ana.put(pathOf(bubble), { emoji: '👍🏽' });
  const hearts = await Promise.all(['❤', '❤️', '❤️'].map((emoji) => ana.put(pathOf(bubble), { emoji })));
  expect(hearts).toEqual([heart, heart, heart]);
  const { lastMessage } = await ana.get(`/v1/conversations/${stage.conversationId}`);
  for (const shown of [lastMessage, (await messages())[1]])
    expect([shown.reactions, shown.reactionCounts]).toEqual([[heart], { '❤️': 1 }]);

  for (const _ of [1, 2]) expect((await ana.raw('DELETE', pathOf(bubble))).status).toBe(204);
  expect((await messages())[1]).toEqual(bubble);
  const events = (await ana.events(stage.conversationId)).filter(({ type }) => type === 'message.reacted');
  expect(events.map(({ data }) => data)).toMatchObject(
    ['👍🏽', '❤️', null].map((emoji) => ({ emoji, messageId: bubble.id, author: 'user', userId: 'ana', turnId: null })),
  );
});

test('what is no emoji, no message or not this user is refused', async () => {
  const { api } = world;
  const { bubble, messages } = await chatted();
  const [ana, ben] = [await tokenOf('ana'), await tokenOf('ben')];
  const emoji = '👍';
  expect((await api.raw('PUT', pathOf(bubble), { emoji: 'ok' })).body.detail).toContain('exactly one emoji');
  const answers = [
    await api.raw('PUT', pathOf({ id: 'msg_none' }), { emoji }),
    await api.raw('PUT', pathOf(bubble), { emoji, userId: 'ben' }),
    await ana.raw('PUT', pathOf(bubble), { emoji, userId: 'ben' }),
    await ben.raw('PUT', pathOf(bubble), { emoji }),
    await ben.raw('DELETE', pathOf(bubble)),
  ];
  expect(answers.map(({ status }) => status)).toEqual([404, 400, 403, 404, 404]);
  expect((await messages())[1].reactions).toEqual([]);
});

test("reactions have a rate limit apart from messages', which spares a repeat and a taking back", async () => {
  await world.restart({ userMessagesPerMinute: 2 });
  const { api } = world;
  const { stage, own, bubble, messages } = await chatted();
  const put = async (message, emoji) => (await api.raw('PUT', pathOf(message), { emoji })).status;
  expect([await put(own, '👍'), await put(bubble, '👍'), await put(bubble, '😂'), await put(bubble, '👍')]).toEqual([
    200, 200, 429, 200,
  ]);
  await api.delete(pathOf(own));
  expect((await messages()).map(({ reactionCounts }) => reactionCounts)).toEqual([{}, { '👍': 1 }]);
  await stage.chat('still here');
  await world.pass(MINUTE);
  expect(await put(bubble, '😂')).toBe(200);
});

test('a reaction starts no turn, and the next prompt has it once, after all that a provider caches', async () => {
  const { stage, bubble } = await chatted();
  await stage.chat('nice', say('right?'));
  const before = stage.prompt;
  await world.api.put(pathOf(bubble), { emoji: '😍' });
  await world.pass(HOUR);
  expect(world.model.named('reply')).toHaveLength(2);

  await stage.chat('so');
  expect(stage.prompt).toContain(
    '"recentReactions":[{"emoji":"😍","by":["user"],"on":{"from":"you","text":"I got a cat"}}]',
  );
  expect(stage.prompt.startsWith(before.slice(0, before.indexOf('{"from":"kith","now"')))).toBe(true);
  await stage.chat('anyway');
  expect(stage.prompt).not.toContain('😍');
});

test('a reaction that is made during a draft is in the next prompt, unless its message is forgotten', async () => {
  const { stage, own, messages } = await chatted();
  await stage.chat('nice', async () => {
    await world.api.put(pathOf((await messages()).at(-1)), { emoji: '😍' });
    await world.api.put(pathOf(own), { emoji: '🙈' });
    return say('right?');
  });
  await world.api.delete(`/v1/conversations/${stage.conversationId}/memories/${own.id}`);
  await stage.chat('so');
  expect(stage.prompt).not.toContain('🙈');
  expect(stage.prompt).toContain('😍');
});

test('in a room a key names the user, and a token reacts only as its own and where it may read', async () => {
  const { api } = world;
  const room = await quietRoom(world, ['mina'], { respond: 'all' });
  const line = await room.say('ana', 'I want to die');
  await world.pass();
  const notice = (await room.messages()).find(({ kind }) => kind === 'crisis');
  const [ana, ben] = [await tokenOf('ana'), await tokenOf('ben')];
  const emoji = '🫂';
  const put = async (caller, message, more) => (await caller.raw('PUT', pathOf(message), { emoji, ...more })).status;
  expect([await put(api, line), await put(ben, line), await put(api, line, { userId: 'ben' })]).toEqual([
    400, 404, 200,
  ]);
  expect([await put(ben, line, { userId: 'ana' }), await put(ben, notice), await put(ana, notice)]).toEqual([
    403, 404, 409,
  ]);
  expect((await ana.raw('DELETE', `${pathOf(line)}?userId=ben`)).status).toBe(403);

  await api.delete(`${room.path}/users/ben`);
  await api.delete(`${pathOf(line)}?userId=ben`);
  await world.pass(HOUR);
  expect((await api.all(`${room.path}/users`)).map(({ userId }) => userId)).toEqual(['ana']);
  expect((await dataOf(room, 'message.reacted')).map((data) => [data.userId, data.personaId, data.emoji])).toEqual([
    ['ben', undefined, emoji],
    ['ben', undefined, null],
  ]);
  expect(world.model.named('reply')).toHaveLength(1);
});

test("a crowd's reactions are counted, and a list and a prompt name only a few", async () => {
  const room = await quietRoom(world, ['mina']);
  await room.say('ana', 'hello');
  const line = await room.sayAs('mina', 'free cake');
  const crowd = Array.from({ length: LIMITS.listedReactions + 4 }, (_, n) => `u${n}`);
  for (const userId of [...crowd, 'ana'])
    await world.api.put(pathOf(line), { emoji: userId === 'u0' ? '👎' : '🍰', userId });

  const [, shown] = await room.messages();
  expect(shown.reactionCounts).toEqual({ '🍰': crowd.length, '👎': 1 });
  expect(shown.reactions.map(({ userId }) => userId)).toEqual([...crowd, 'ana'].slice(-LIMITS.listedReactions));
  const [, forFirst] = await (await tokenOf('u0')).all(`${room.path}/messages`);
  expect(forFirst.reactions).toEqual([{ emoji: '👎', author: 'user', userId: 'u0' }, ...shown.reactions]);

  await room.say('ana', 'Mina, look');
  await world.pass();
  expect(lastPrompt(world)).toMatch(
    /"emoji":"🍰","by":\["Ana","Guest #\d+","Guest #\d+"\],"andOthers":21,"on":{"from":"you","text":"free cake"}/,
  );
});

test("a user's export has their reactions and no other user's, and erasure leaves none", async () => {
  await world.restart({ userMessagesPerMinute: 0 });
  const { api } = world;
  const room = await quietRoom(world, ['mina']);
  const direct = await api.say('mina', 'hi', { userId: 'zora' });
  await api.put(pathOf(direct), { emoji: '🦓' });
  const hers = await room.say('zora', 'hello');
  await api.put(pathOf(hers), { emoji: '🐙', userId: 'benno' });
  const lines = [];
  for (let n = 0; n < 52; n++) lines.push(await room.say('benno', `line ${n}`));
  for (const line of lines) await api.put(pathOf(line), { emoji: '🦓', userId: 'zora' });
  await api.put(pathOf(lines[0]), { emoji: '👍', userId: 'benno' });
  await room.say('benno', 'Mina, look');
  await world.pass();
  expect(lastPrompt(world)).toContain('🦓');

  const exported = await api.get('/v1/users/zora/export');
  expect(exported.conversations[0].messages[0].reactions).toMatchObject([{ emoji: '🦓' }]);
  expect(exported.rooms[0].reactions).toMatchObject(lines.map(({ id }) => ({ messageId: id, emoji: '🦓' })));
  expect(JSON.stringify(exported)).not.toContain('benno');

  await api.delete('/v1/users/zora');
  expect(await tablesWith(world.db, 'zora', '🦓', '🐙')).toEqual([]);
  expect((await room.messages())[0].reactionCounts).toEqual({ '👍': 1 });
});

test('a deleted message loses its reactions, takes no new one, is not quoted and is not unread', async () => {
  const { api } = world;
  const { stage, bubble } = await chatted();
  await api.put(pathOf(bubble), { emoji: '🦓' });
  await api.delete(`/v1/messages/${bubble.id}`);
  expect(await tablesWith(world.db, '🦓')).toEqual([]);
  expect((await api.raw('PUT', pathOf(bubble), { emoji: '👍' })).status).toBe(404);
  expect(await api.get(`/v1/conversations/${stage.conversationId}`)).toMatchObject({ unreadCount: 0 });
  await api.say('mina', 'what was that?', { replyTo: bubble.id });
  await world.pass();
  expect(stage.prompt).toContain('what was that?');
  expect(stage.prompt).not.toMatch(/got a cat|🦓|inReplyTo/);
});
