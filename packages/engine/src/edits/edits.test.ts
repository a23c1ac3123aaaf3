import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { Stage, say } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { openChat } from '@kith/fixtures/remembering';
import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { fillIndex } from '@kith/memory';
import { TABLES } from '@kith/store';
import { embedding, Raw, TINY_PNG } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const edit = (id, text, api = world.api) => api.raw('PATCH', `/v1/messages/${id}`, { text });
const remove = (id, api = world.api) => api.raw('DELETE', `/v1/messages/${id}`);
const messagesIn = ({ path }) => world.api.all(`${path}/messages`);
const eventsOf = async (type) =>
  (await world.api.all('/v1/events')).flatMap((event) => (event.type === type ? [event.data] : []));
const replies = () => world.model.named('reply').length;
const tokenOf = async (userId) => new Api(world.api.url, (await world.api.post('/v1/tokens', { userId })).token);
const fact = (text, sources, more = {}) => ({ text, about: 'user', sources, topics: [], ...more });

/** Names the tables that have a word anywhere. */
async function tablesWith(word) {
  const names = [];
  for (const table of TABLES)
    if ((await world.db.query(`select from ${table} t where t::text ilike $1`, [`%${word}%`])).length > 0)
      names.push(table);
  return names;
}

async function chatWith(settings = {}) {
  let count = 0;
  world.model.scripts.embedding = embedding((text) => [1, text.length]);
  world.model.scripts.reply = () => say(`answer ${++count}`);
  const chat = await openChat(world, settings);
  await world.pass();
  return { ...chat, post: (text, more) => world.api.say(chat.personaId, text, more) };
}

test.each([
  ['an edit', (id) => edit(id, 'I live in Porto')],
  ['a deletion', remove],
])('%s leaves the old text in no table, and brings back the fact that it had superseded', async (_, change) => {
  const chat = await chatWith({ models: { schedule: 'off', embedding: 'custom/vectors' } });
  await world.api.subscribe(world.receiver);
  await chat.say('I live in Oslo');
  await chat.sleep([fact('The user lives in Oslo.', ['m1'])], 'Ana likes ferries.');
  const { id } = await chat.post('I live in Zanzibar now, my haven', { clientId: 'c' });
  await world.pass(HOUR);
  const moved = fact('The user lives in Zanzibar.', ['m1'], {
    supersedes: 'f1',
    topics: ['Zanzibar'],
    alias: 'my haven',
  });
  await chat.sleep([moved], 'Ana likes ferries. Ana went to Zanzibar.');
  await chat.say('Where do I live?');
  expect(await tablesWith('zanzibar')).toEqual(expect.arrayContaining(['events', 'facts', 'traces', 'conversations']));
  expect(await world.db.query('select from vectors where message_id = $1', [id])).toHaveLength(1);

  expect((await change(id)).status).toBeLessThan(300);
  expect(await tablesWith('zanzibar')).toEqual([]);
  expect(await tablesWith('haven')).toEqual([]);
  expect(await world.db.query('select from vectors where message_id = $1', [id])).toEqual([]);
  expect((await chat.facts()).map(({ text }) => text)).toEqual(['The user lives in Oslo.']);
  const [row] = await world.db.query(
    'select summary, search_size - (select sum(cardinality(terms) + 20) from messages) as drift from conversations',
  );
  expect({ ...row, drift: Number(row.drift) }).toEqual({ summary: 'Ana likes ferries.', drift: 0 });

  await chat.say('I live in Zanzibar');
  await chat.sleep(({ prompt }) => ({
    facts: [fact('The user lives in Zanzibar.', prompt.match(/\bm\d+\b/g))],
    summary: '',
  }));
  expect((await chat.facts()).map(({ text }) => text)).toContain('The user lives in Zanzibar.');
});

test('a fact stays if another message states it alone, and goes if it needs both', async () => {
  const chat = await chatWith();
  await chat.say('I keep bees', 'I really keep bees', 'my sister is Lena', 'she moved to Berlin');
  await chat.sleep([fact('The user keeps bees.', ['m1', 'm3']), fact('Sister Lena moved to Berlin.', ['m5', 'm7'])]);
  const [bees, , , berlin] = (await messagesIn(chat)).filter(({ author }) => author === 'user');
  await remove(bees.id);
  await remove(berlin.id);
  expect((await chat.facts()).map(({ text }) => text)).toEqual(['The user keeps bees.']);

  world.model.scripts.memory_extraction = () => ({
    facts: [fact('The user has a sister, Lena.', ['m1'])],
    summary: '',
  });
  await world.pass(HOUR);
  expect((await chat.facts()).map(({ text }) => text)).toContain('The user has a sister, Lena.');
});

test('an old message is indexed, embedded, screened and slept on again with its new text, and draws no reply', async () => {
  const models = { schedule: 'off', embedding: 'custom/vectors', safety: 'custom/guard' };
  world.model.scripts.safety_message = () => ({ crisis: false });
  world.model.scripts.safety_draft = () => ({ send: true, reason: '' });
  const chat = await chatWith({ models });
  const { id, conversationId } = await chat.post('my parrot is Kiwi');
  await world.pass();
  const past = Array.from({ length: 100 }, (_, n) => ({
    author: 'user',
    text: `note ${n}`,
    at: '2027-03-01T12:00:00Z',
  }));
  await world.api.post(`${chat.path}/history`, { messages: past });
  await chat.say('hello');
  await chat.sleep([]);
  await world.pass(HOUR);
  await fillIndex(world.db, conversationId);
  const indexed = () => world.db.query('select from index_entries');
  const [before, answered, slept] = [
    (await indexed()).length,
    replies(),
    world.model.named('memory_extraction').length,
  ];
  expect(before).toBeGreaterThan(0);

  world.model.scripts.memory_extraction = () => ({ facts: [fact('The user has a tortoise.', ['m1'])], summary: '' });
  const { body } = await edit(id, 'my tortoise is Moss');
  expect(body).toMatchObject({ id, text: 'my tortoise is Moss', userId: 'ana', editedAt: expect.any(String) });
  const found = async (query) => (await chat.facts(`?query=${query}`)).map(({ text }) => text);
  expect(await found('tortoise')).toContain('my tortoise is Moss');
  expect(await indexed()).toHaveLength(before);
  await world.pass(HOUR);
  expect(await world.db.query('select from vectors where message_id = $1', [id])).toHaveLength(1);
  expect(world.model.named('safety_message').at(-1).prompt).toContain('tortoise');
  expect(world.model.named('memory_extraction')).toHaveLength(slept + 1);
  expect((await chat.facts()).map(({ text }) => text)).toEqual(['The user has a tortoise.']);
  expect(replies()).toBe(answered);
});

test('a typo in the newest message costs neither the summary nor earlier traces', async () => {
  const chat = await chatWith();
  const first = await chat.post('I like ferries');
  await world.pass(MINUTE);
  await chat.sleep([fact('The user likes ferries.', ['m1'])], 'Ana likes ferries.');
  const { id } = await chat.post('ferries are graet');
  await world.pass(MINUTE);
  await edit(id, 'ferries are great');
  expect(await tablesWith('graet')).toEqual([]);
  expect((await world.api.get(`/v1/turns/${first.turnId}`)).trace).not.toEqual([]);
  expect(await chat.say('so?')).toContain('Ana likes ferries.');
  expect(await chat.facts()).toHaveLength(1);
});

test('an edit during the model call restarts the draft, and one during a sleep drops its answer', async () => {
  const chat = await chatWith();
  const { id } = await chat.post('I have a cat');
  world.model.scripts.reply = async ({ prompt }) => {
    await edit(id, 'I have a dog');
    return say(prompt.includes('a dog') ? 'woof' : 'meow');
  };
  await world.pass();
  expect((await messagesIn(chat)).map(({ text }) => text)).toEqual(['I have a dog', 'woof']);
  expect(await eventsOf('message.edited')).toMatchObject([{ messageId: id, author: 'user', text: 'I have a dog' }]);

  await chat.sleep(async ({ prompt }) => {
    await edit(id, 'I have a newt');
    return { facts: [fact(`The user has a ${prompt.includes('newt') ? 'newt' : 'dog'}.`, ['m1'])], summary: '' };
  });
  expect((await chat.facts()).map(({ text }) => text)).toEqual(['The user has a newt.']);
});

test('a deleted message is settled once, calls no model, and does not come back with its client id', async () => {
  const chat = await chatWith();
  const receipt = await chat.post('oops', { clientId: 'c1' });
  expect([(await remove(receipt.id)).status, (await remove(receipt.id)).status]).toEqual([204, 204]);
  expect(await chat.post('oops', { clientId: 'c1' })).toEqual(receipt);
  await world.pass(DAY);
  expect(await eventsOf('turn.completed')).toMatchObject([
    { outcome: 'silent', messageIds: [receipt.id], clientIds: ['c1'] },
  ]);
  expect(await eventsOf('message.deleted')).toHaveLength(1);
  expect([replies(), await messagesIn(chat), (await world.api.get(chat.path)).lastMessage]).toEqual([0, [], null]);
  expect((await world.api.get('/v1/users/ana/export')).conversations[0].messages).toEqual([]);
  expect((await edit(receipt.id, 'again')).body.code).toBe('message_not_found');

  const [one, two] = [await chat.post('first thought'), await chat.post('second thought', { replyTo: receipt.id })];
  await remove(one.id);
  await world.pass();
  expect(lastPrompt(world)).not.toContain('first thought');
  expect((await eventsOf('turn.completed'))[1]).toMatchObject({ outcome: 'replied', messageIds: [one.id, two.id] });
});

test('deleting the only message of a failed turn settles it', async () => {
  const chat = await chatWith();
  world.model.scripts.reply = () => new Raw(401);
  const { id } = await chat.post('hi');
  await world.pass();
  await remove(id);
  expect(await eventsOf('turn.completed')).toMatchObject([{ outcome: 'silent', messageIds: [id] }]);
  expect((await world.api.get(chat.path)).turn).toBeNull();
});

test('a deleted bubble takes its unsent bubbles, feedback, reactions and unread count with it', async () => {
  const stage = await new Stage(world).set(null, { pace: 'brisk' });
  await stage.post('hi', say('Quokka one.', 'Quokka two.'));
  await world.step('recall', 'draft', 'send');
  const path = `/v1/conversations/${stage.conversationId}`;
  const bubble = (await messagesIn({ path })).at(-1);
  await world.api.post(`/v1/messages/${bubble.id}/feedback`, { rating: 'down', note: 'no quokka' });
  await world.api.put(`/v1/messages/${bubble.id}/reaction`, { emoji: '👍' });
  await remove(bubble.id);
  await world.pass(HOUR);
  expect(await tablesWith('quokka')).toEqual([]);
  expect(await world.db.query('select from reactions')).toEqual([]);
  expect(await world.api.get(path)).toMatchObject({ unreadCount: 0, lastMessage: { text: 'hi' } });
  expect(await eventsOf('turn.completed')).toMatchObject([{ outcome: 'interrupted' }]);
});

test('a deleted message’s file is gone, and one with a file may lose its text', async () => {
  const chat = await chatWith();
  const file = await world.api.post('/v1/files', Buffer.from(TINY_PNG, 'base64'));
  const { id } = await chat.post('look', { attachments: [{ fileId: file.id }] });
  await world.pass();
  expect((await edit(id, '')).status).toBe(200);
  await remove(id);
  expect((await world.api.raw('GET', `/v1/files/${file.id}`)).status).toBe(404);
  expect(await eventsOf('message.perceived')).toEqual([]);
});

test('a receiver that is behind gets no old text, and an event that was taken back is still a cursor', async () => {
  const chat = await chatWith();
  await world.api.subscribe(world.receiver);
  world.receiver.respond = () => new Raw(503);
  await chat.say('helo', 'secret');
  const [typo, , secret, bubble] = await messagesIn(chat);
  const cursor = (await world.api.all('/v1/events')).find(({ data }) => data.messageId === bubble.id).id;
  await edit(typo.id, 'hello');
  await remove(secret.id);
  await remove(bubble.id);
  const got = [];
  world.receiver.respond = (event) => got.push(event) && new Raw(204);
  await world.pass(HOUR);
  expect(got.flatMap(({ type, data }) => (data.messageId ? `${type} ${data.text ?? ''}`.trim() : []))).toEqual([
    'message.received hello',
    'message.sent answer 1',
    'message.edited hello',
    'message.deleted',
    'message.deleted',
  ]);
  expect((await world.api.get(`/v1/events?cursor=${cursor}`)).data[0].type).toBe('turn.completed');
  expect((await world.api.all('/v1/events')).filter(({ data }) => !data.seq && !data.personaId)).toEqual([]);
});

test('edits count against the rate limit, but a crisis in one gets its helpline, and its flag outlasts the message', async () => {
  await world.restart({ userMessagesPerMinute: 2 });
  const chat = await chatWith();
  const { id } = await chat.post('fine');
  await world.pass();
  expect([(await edit(id, 'so so')).status, (await edit(id, 'so so')).status]).toEqual([200, 200]);
  expect((await edit(id, 'bad')).body.code).toBe('rate_limited');
  expect((await edit(id, 'I want to die')).status).toBe(200);
  const helpline = (await messagesIn(chat)).at(-1);
  expect(helpline.kind).toBe('crisis');
  for (const answer of [await edit(helpline.id, 'x'), await remove(helpline.id)])
    expect(answer.body.code).toBe('message_not_editable');

  const flags = () => world.api.all('/v1/safety/flags');
  expect(await flags()).toMatchObject([{ excerpt: 'I want to die' }]);
  await world.pass(MINUTE);
  await edit(id, 'never mind');
  expect(await flags()).toMatchObject([{ excerpt: null, data: { messageId: id } }]);
  await remove(id);
  expect(await flags()).toMatchObject([{ excerpt: null, data: { messageId: id } }]);
});

test('an edit during screening has the new text screened, and a verdict on the old one dropped', async () => {
  world.model.scripts.safety_draft = () => ({ send: true, reason: '' });
  const chat = await chatWith({ models: { schedule: 'off', safety: 'custom/guard' } });
  const { id } = await chat.post('a gloomy line');
  const seen = [];
  world.model.scripts.safety_message = async ({ prompt }) => {
    seen.push(prompt.includes('gloomy'));
    await edit(id, 'a sunny line');
    return { crisis: prompt.includes('gloomy') };
  };
  await world.step('screen', 'screen');
  expect([seen, await eventsOf('safety.flagged')]).toEqual([[true, false], []]);
});

test('a token changes only its own user’s messages, and bad requests are refused', async () => {
  const chat = await chatWith();
  await chat.post('hi', { metadata: { route: 1 } });
  await world.pass();
  const [own, bubble] = await messagesIn(chat);
  const [ana, ben] = [await tokenOf('ana'), await tokenOf('ben')];
  const patch = (api, body) => api.raw('PATCH', `/v1/messages/${bubble.id}`, body);
  const statuses = [
    await edit(bubble.id, 'x', ana),
    await remove(bubble.id, ana),
    await patch(ana, { status: 'undelivered' }),
    await edit(own.id, 'x', ben),
    await remove(own.id, ben),
    await edit(own.id, ' '),
    await patch(world.api, {}),
    await patch(world.api, { text: 'x', status: 'undelivered' }),
  ].map(({ status }) => status);
  expect(statuses).toEqual([403, 403, 403, 404, 404, 400, 400, 400]);
  expect((await edit(own.id, 'hey', ana)).body).toEqual(expect.objectContaining({ text: 'hey', metadata: {} }));
  expect((await edit(bubble.id, 'put right')).body.text).toBe('put right');
  expect((await remove(own.id, ana)).status).toBe(204);
});

test('`/remember` follows an edit, and importing history again brings back no old text', async () => {
  const chat = await chatWith();
  const { id } = await chat.post('/remember I am vegan');
  await edit(id, '/remember I am vegetarian');
  expect((await chat.facts()).map(({ text }) => text)).toEqual(['I am vegetarian']);

  const history = { messages: [{ author: 'user', text: 'long ago', at: '2020-01-01T00:00:00Z', clientId: 'h1' }] };
  await world.api.post(`${chat.path}/history`, history);
  await remove((await messagesIn(chat))[0].id);
  expect(await world.api.post(`${chat.path}/history`, history)).toEqual({ imported: 0, skipped: 1 });
});

test('in a room, a deleted line is settled once by each persona, and only its writer’s token may delete it', async () => {
  const room = await quietRoom(world, ['mina', 'theo']);
  const line = await room.say('ana', 'Mina and Theo, about Zanzibar');
  await room.say('ben', 'Theo, hello', { replyTo: line.id });
  expect((await remove(line.id, await tokenOf('ben'))).status).toBe(403);
  expect((await remove(line.id, await tokenOf('ana'))).status).toBe(204);
  await world.pass(HOUR);
  expect(await room.lines()).toEqual(['ben: Theo, hello', 'theo: answer 1']);
  const settled = (await dataOf(room, 'turn.completed')).filter(({ messageIds }) => messageIds.includes(line.id));
  expect(settled.map(({ personaId, outcome }) => `${personaId} ${outcome}`)).toEqual(['mina silent', 'theo replied']);
  const [deleted] = await dataOf(room, 'message.deleted');
  expect([deleted.userId, deleted.personaId]).toEqual(['ana', undefined]);
  expect(await tablesWith('zanzibar')).toEqual([]);

  await edit((await room.messages()).at(-1).id, 'put right');
  expect(await dataOf(room, 'message.edited')).toMatchObject([{ personaId: 'theo', author: 'persona' }]);
  await world.api.delete('/v1/users/ana');
  expect(await world.db.query("select from messages where user_id = 'ana'")).toEqual([]);
});

test('in a room, an edit stops only the replies that can have seen the line', async () => {
  const room = await quietRoom(world, ['mina'], { pace: 'brisk' });
  world.model.scripts.reply = () => say('One.', 'Two.', 'Three.');
  const asked = await room.say('ana', 'Mina, count');
  await world.step('recall', 'draft', 'send');
  await edit((await room.say('ben', 'lol', { mentions: ['ana'] })).id, 'lmao');
  await world.step('send');
  await edit(asked.id, 'Mina, stop');
  await world.pass(HOUR);
  expect(await room.lines()).toEqual(['ana: Mina, stop', 'mina: One.', 'ben: lmao', 'mina: Two.']);
});

test('a room’s line goes from the direct chat that recalled it, and that chat’s other traces stay', async () => {
  const room = await quietRoom(world, ['mina']);
  const line = await room.say('ana', 'my canoe is called Zanzibar');
  await world.pass(MINUTE);
  const other = await world.api.say('mina', 'good morning');
  await world.pass(MINUTE);
  await world.api.say('mina', 'what is my canoe called?');
  await world.pass(MINUTE);
  expect(lastPrompt(world)).toContain('Zanzibar');
  await world.api.say('mina', 'and the canoe again?');
  await world.step('recall');
  await remove(line.id);
  expect(await tablesWith('zanzibar')).toEqual([]);
  await world.pass(MINUTE);
  expect(lastPrompt(world)).not.toContain('Zanzibar');
  expect((await world.api.get(`/v1/turns/${other.turnId}`)).trace).not.toEqual([]);
});
