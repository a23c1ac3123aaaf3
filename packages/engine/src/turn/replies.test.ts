import { DAY, HOUR } from '@kith/contracts';
import { Stage, say } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const messagesOf = (stage) => world.api.all(`/v1/conversations/${stage.conversationId}/messages`);

async function replyTo(id, text = 'what about this') {
  const receipt = await world.api.say('mina', text, { replyTo: id });
  await world.pass();
  return receipt;
}

test("a user's and an operator's reply are in lists and events, and the prompt quotes what they reply to", async () => {
  const { api } = world;
  const stage = await new Stage(world).set(null);
  await stage.chat('hi', say(`tea or "coffee" ${'x'.repeat(500)}`));
  expect(stage.prompt).not.toContain('inReplyTo');
  const [hi, bubble] = await messagesOf(stage);
  const token = new Api(api.url, (await api.post('/v1/tokens', { userId: 'ana' })).token);
  await token.say('mina', 'the first', { replyTo: bubble.id });
  await api.post(`/v1/conversations/${stage.conversationId}/messages`, {
    author: 'operator',
    text: 'hello',
    replyTo: hi.id,
  });
  await world.pass();

  const quote = { from: 'you', text: `${bubble.text.slice(0, 200)}…` };
  expect(stage.prompt).toContain(`"inReplyTo":${JSON.stringify(quote)},"text":"the first"`);
  expect(stage.prompt).toContain('"inReplyTo":{"from":"user","text":"hi"},"text":"hello"');
  const messages = await messagesOf(stage);
  // The operator came between the user's line and its answer.
  expect(messages.map((message) => message.replyTo)).toEqual([null, null, bubble.id, hi.id, messages[2].id]);
  const events = (await api.events(stage.conversationId)).filter(({ type }) => /^message.(sent|received)/.test(type));
  expect(events.map(({ data }) => data.replyTo)).toEqual(messages.map((message) => message.replyTo ?? undefined));
});

test('a reply to a message of another chat is refused, and is part of what a client id stands for', async () => {
  const { api } = world;
  const stage = await new Stage(world).set(null);
  await stage.chat('hi');
  const [own] = await messagesOf(stage);
  const bens = await api.say('mina', 'hi', { userId: 'ben' });
  const post = (more) => api.raw('POST', '/v1/messages', { personaId: 'mina', userId: 'ana', text: 'x', ...more });
  const path = `/v1/conversations/${stage.conversationId}/messages`;
  for (const id of [bens.id, 'msg_none'])
    for (const answer of [
      await post({ replyTo: id }),
      await api.raw('POST', path, { author: 'operator', text: 'x', replyTo: id }),
    ])
      expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringContaining('replyTo') } });
  expect(await messagesOf(stage)).toHaveLength(2);

  const first = await post({ clientId: 'c', replyTo: own.id });
  expect((await post({ clientId: 'c', replyTo: own.id })).body).toEqual(first.body);
  expect((await post({ clientId: 'c' })).body.code).toBe('client_id_conflict');
});

test('a message older than the history is quoted, and recall goes by its words', async () => {
  const stage = await new Stage(world).set(null);
  await stage.chat('my iguana is ill');
  const path = `/v1/conversations/${stage.conversationId}`;
  const [old] = await messagesOf(stage);
  await world.pass(3 * DAY);
  const at = new Date(world.clock.now() - HOUR * 2).toISOString();
  await world.api.post(`${path}/history`, {
    messages: Array.from({ length: 210 }, (_, n) => ({ author: 'user', text: `n${n}`, at })),
  });
  const fact = await world.api.post(`${path}/memories`, { text: 'The iguana is called Kiwi.' });

  const { turnId } = await replyTo(old.id, 'better now');
  expect(stage.prompt).toContain('"inReplyTo":{"from":"user","text":"my iguana is ill"}');
  const { trace } = await world.api.get(`/v1/turns/${turnId}`);
  expect(trace.find(({ name }) => name === 'turn.drafted').data.history.map(({ id }) => id)).not.toContain(old.id);
  const { memories } = trace.find(({ name }) => name === 'persona.conversation.context.loaded').data;
  expect(memories.find(({ id }) => id === fact.id).score).toBeGreaterThan(0);
});

test('a forgotten or undelivered message is never quoted', async () => {
  const stage = await new Stage(world).set(null);
  await stage.chat('my code is 4417', say('zebra'));
  const [secret, bubble] = await messagesOf(stage);
  await replyTo(secret.id);
  await world.api.patch(`/v1/messages/${bubble.id}`, { status: 'undelivered' });
  await world.api.delete(`/v1/conversations/${stage.conversationId}/memories/${secret.id}`);
  await replyTo(secret.id);
  await replyTo(bubble.id);
  expect(stage.prompt).not.toMatch(/4417|zebra|inReplyTo/);
});

test('only the first bubble replies to its line, and only if a newer line has come between', async () => {
  await world.restart({ models: { rewrite: 'custom/judge' } });
  world.model.scripts.rewrite = () => ({ keep: true });
  const stage = await new Stage(world).set(null, { disclosure: 'message' });
  await stage.chat('one', say('a', 'b'));
  await stage.chat('two', async () => {
    await world.api.say('mina', 'three');
    return say('c', 'd');
  });
  const messages = await messagesOf(stage);
  const two = messages.find(({ text }) => text === 'two');
  const bubbles = messages.filter(({ author }) => author === 'persona');
  expect(bubbles.map((bubble) => [bubble.text, bubble.replyTo])).toEqual([
    ['a', null],
    ['b', null],
    ['c', two.id],
    ['d', null],
  ]);
});

test("in a room, the second to answer replies to the line, and an old line is quoted with its writer's name", async () => {
  const room = await quietRoom(world, ['mina', 'otto']);
  const old = await room.say('ben', 'Mina and Otto, who has my ladder?');
  await world.pass();
  expect((await room.messages()).map((message) => message.replyTo)).toEqual([null, null, old.id]);

  await world.pass(3 * DAY);
  const at = new Date(world.clock.now()).toISOString();
  await world.api.post(`${room.path}/history`, {
    messages: Array.from({ length: 210 }, (_, n) => ({ userId: 'cleo', text: `n${n}`, at })),
  });
  await room.say('ana', 'Mina, do you?', { replyTo: old.id });
  await world.pass();
  expect(lastPrompt(world)).toMatch(
    /"name":"Ana","to":"Ben",.*"inReplyTo":{"text":"Mina and Otto, who has my ladder\?"}/,
  );
});

test("in a room, a line that a persona's model refused does not come back in a quote", async () => {
  const room = await quietRoom(world, ['mina']);
  world.model.scripts.reply = ({ prompt }) =>
    prompt.includes('zebra')
      ? new Raw(400, { error: { code: 'content_filter', message: 'content_filter' } })
      : say('fine');
  const refused = await room.say('ben', 'Mina, zebra');
  await world.pass();
  await room.say('ana', 'Mina, look', { replyTo: refused.id });
  await world.pass();
  expect((await room.lines()).at(-1)).toBe('mina: fine');
});
