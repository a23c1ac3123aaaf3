import { DAY, HOUR, iso, MINUTE, SECOND } from '@kith/contracts';
import { say, use } from '@kith/fixtures/acting';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { START, useWorld } from '@kith/fixtures/world';
import { traceHasAny } from '@kith/store';
import { embedding } from '@kith/testkit';
import { beforeEach, describe, expect, test } from 'vitest';

const world = useWorld();

beforeEach(() => {
  let count = 0;
  world.model.scripts.reply = () => ({ messages: [`answer ${++count}`] });
});

const lastPrompt = (name = 'reply') => world.model.named(name).at(-1).prompt;
const texts = (memories) => memories.map(({ text }) => text);

/** Makes a room. `cast` gives each persona's settings by its id. */
async function open(cast = { mina: {}, theo: {} }, settings = {}) {
  const { api } = world;
  for (const [id, own] of Object.entries(cast))
    await api.persona({ id, displayName: id[0].toUpperCase() + id.slice(1), ...own });
  const { id } = await api.post('/v1/rooms', { personaIds: Object.keys(cast), respond: 'mentioned', ...settings });
  await world.pass();
  const room = new TestRoom(api, id);
  const past = (lines, daysAgo = 30) =>
    api.post(`${room.path}/history`, {
      messages: lines.map(([userId, text], at) => ({
        userId,
        userName: userId[0].toUpperCase() + userId.slice(1),
        text,
        at: iso(START - daysAgo * DAY + at * SECOND),
      })),
    });
  async function sleep(facts, summary = '') {
    world.model.scripts.memory_extraction = () => ({ facts, summary });
    const answer = await api.post(`${room.path}/sleep`);
    await world.pass();
    return answer;
  }
  return Object.assign(room, {
    past,
    sleep,
    facts: (query = '') => api.all(`${room.path}/memories${query}`),
    add: (fact) => api.post(`${room.path}/memories`, fact),
    /** Puts all that was said so far out of the recent messages, so that only recall can bring it back. */
    async bury() {
      await world.pass(3 * DAY);
      for (let n = 0; n < 6; n++) await room.say('zed', `filler ${n}`);
      await sleep([]);
    },
    async ask(userId, text) {
      await room.say(userId, text);
      await world.pass(SECOND);
      return lastPrompt();
    },
  });
}

async function direct(personaId, userId, text) {
  const receipt = await world.api.post('/v1/messages', { personaId, userId, text });
  await world.pass(SECOND);
  return { ...receipt, prompt: lastPrompt() };
}

const tracesWith = async (text) =>
  (await world.db.query(`select from traces t where ${traceHasAny('$1')}`, [[text]])).length;

describe('sleep', () => {
  test('keeps a fact only about the speaker that it cites and names', async () => {
    const room = await open();
    const { id } = await room.say('u-1', 'i have a cat', { userName: 'Ana' });
    await room.say('u-2', 'Ana is pregnant', { userName: 'Ben' });
    await room.say('u-2', 'I fly to Oslo on Friday', { userName: 'Ben' });
    await room.sayAs('theo', 'i grew up on a farm');
    await room.sleep(
      [
        { sources: ['m1'], who: 'Ana', text: 'Ana has a cat.' },
        { sources: ['m2'], who: 'Ana', text: 'Ana is expecting a child.' },
        { sources: ['m2'], who: 'Ben', text: 'Ana expects a baby.' },
        { sources: ['m1', 'm2'], who: 'Ana', text: 'Ana is pregnant' },
        { sources: ['m1', 'm2'], who: 'Carl', text: 'Carl has a cat.' },
        { sources: ['m3'], who: 'ben', text: 'I fly to Oslo on Friday', eventDate: '2027-03-05' },
        { sources: ['m4'], text: 'Theo grew up on a farm.' },
      ],
      'They talked of pets.',
    );
    expect(lastPrompt('memory_extraction')).not.toMatch(/u-[12]/);
    expect((await room.facts()).reverse()).toMatchObject([
      { text: 'Ana has a cat.', userId: 'u-1', about: 'user', messageIds: [id] },
      { text: expect.stringContaining('Ben said: I fly to Oslo'), userId: 'u-2' },
      { text: 'Theo grew up on a farm.', personaId: 'theo', about: 'persona' },
    ]);
    expect(world.logged).toContainEqual(expect.objectContaining({ reasons: { noSource: 3, noName: 1 } }));
    expect(await world.db.query('select from fact_index where follow_up_at is not null')).toEqual([]);
    expect(await room.ask('u-1', 'Mina, hello')).toContain('They talked of pets.');
  });

  test('tells two users of one name apart, and lets neither merge with or supersede the other', async () => {
    const room = await open();
    const sam = (userId, text) => room.say(userId, text, { userName: 'Sam' });
    await sam('a', 'i live in Oslo');
    await room.sleep([{ sources: ['m1'], who: 'Sam', text: 'Sam lives in Oslo.' }]);
    await sam('a', 'hi');
    await sam('b', 'Oslo here too, no wait, Bergen');
    world.model.scripts.memory_extraction = ({ prompt }) => {
      const [, , who] = [...prompt.matchAll(/"(?:who|name)":"(Sam #\d+)"/g)].map(([, label]) => label);
      return {
        facts: [
          { sources: ['m2'], who, text: 'Sam lives in Oslo.', repeats: 'f1' },
          { sources: ['m2'], who, text: 'Sam lives in Bergen.', supersedes: 'f1' },
        ],
      };
    };
    await world.api.post(`${room.path}/sleep`);
    await world.pass();
    expect(texts(await room.facts('?userId=a'))).toEqual(['Sam lives in Oslo.']);
    expect(texts(await room.facts('?userId=b'))).toEqual(['Sam lives in Bergen.', 'Sam lives in Oslo.']);

    await sam('a', 'i moved to Rome');
    await room.sleep([{ sources: ['m1'], who: 'Sam', text: 'Sam lives in Rome.', supersedes: 'f1' }]);
    expect(lastPrompt('memory_extraction')).not.toContain('Bergen');
    expect(texts(await room.facts('?userId=a'))).toEqual(['Sam lives in Rome.']);
  });

  test('works with the offline model', async () => {
    await world.restart({ model: 'offline', modelUrl: undefined });
    const room = await open();
    await room.say('ana', 'I keep bees on the roof.');
    await world.pass(2 * DAY);
    expect(await room.facts()).toMatchObject([{ text: 'Ana said: I keep bees on the roof.', userId: 'ana' }]);
  });

  test("uses the host's own models, and no tier's", async () => {
    await world.restart({ tiers: { default: { models: { memoryExtraction: 'custom/of-tier' } } } });
    const room = await open({ mina: { models: { memoryExtraction: 'custom/of-host' } }, theo: {} });
    await room.say('ana', 'hello');
    await room.sleep([]);
    expect(world.model.named('memory_extraction').map(({ body }) => body.model)).toEqual(['of-host']);
  });
});

test('each persona reads a room by its own `memory`, whatever the host has', async () => {
  const room = await open({ mina: { memory: 'off' }, theo: { memory: 'explicit' }, ida: {} });
  await room.say('ana', 'my ferret is a thief');
  await room.say('ana', '/remember my ferret hates kiwi');
  expect(await room.sleep([{ sources: ['m1'], who: 'Ana', text: "Ana's ferret steals." }], 'Pets.')).toEqual({
    queued: true,
  });
  await room.bury();
  const known = async (name) => {
    const prompt = await room.ask('ana', `${name}, what about my ferret?`);
    return ['hates kiwi', 'ferret steals', 'is a thief', 'Pets.'].filter((text) => prompt.includes(text));
  };
  expect(await known('Mina')).toEqual([]);
  expect(await known('Theo')).toEqual(['hates kiwi']);
  expect(await known('Ida')).toHaveLength(4);
  expect(await room.facts('?query=kiwi&userId=ana')).toMatchObject([{ userId: 'ana' }, { userId: 'ana' }]);

  await room.change({ personaIds: ['mina'] });
  await room.say('ana', '/remember nothing');
  expect(await room.sleep([])).toEqual({ queued: false });
  expect(await room.facts()).toHaveLength(2);
});

describe('recall', () => {
  test('favours the writer and those who are named, among hundreds of users', async () => {
    const room = await open();
    const others = Array.from({ length: 300 }, (_, n) => [`user${n}`, `my cat is called pet${n}`]);
    await room.past([
      ['ana', 'my cat is called Miso'],
      ...Array(5).fill(['zed', 'hm']),
      ['ben', 'my cat is called Tofu'],
      ...others,
    ]);
    await room.add({ userId: 'ana', text: 'She is a nurse.' });
    for (const [userId] of others.slice(0, 60)) await room.add({ userId, text: `${userId} is a welder.` });
    await room.add({ text: 'The tavern burned down.' });
    await room.bury();

    const own = await room.ask('ana', 'Mina, what is my cat called?');
    expect(own).toMatch(/"name":"Ana"[^}]*Miso/);
    expect(own).toMatch(/"about":"Ana"[^}]*nurse/);
    expect(own).toContain('The tavern burned down.');
    expect(own).not.toContain('welder');
    const named = await room.ask('ana', "Mina, what is Ben's cat called?");
    expect(named).toMatch(/"name":"Ben"[^}]*Tofu/);
  });

  test("keeps the writer's pins when there are too many", async () => {
    await world.restart({ promptTokens: 4000 });
    const room = await open();
    await room.past([
      ['ben', 'hi'],
      ['ana', 'hi'],
    ]);
    for (let n = 0; n < 30; n++)
      await room.add({ userId: 'ben', pinned: true, text: `Rule ${n}: ${'lorem '.repeat(200)}` });
    await room.add({ userId: 'ana', pinned: true, text: 'She cannot eat nuts.' });
    expect(await room.ask('ana', 'Mina, hello')).toContain('cannot eat nuts');
  });

  test('`search_memory` says who said a thing, and where', async () => {
    const room = await open();
    await room.past([['ben', 'the key is under the anvil']]);
    await world.api.put('/v1/personas/mina/actions/search_memory', {});
    world.model.scripts.reply = ({ prompt }) =>
      prompt.includes('saidBy') ? say('found it') : use('search_memory', { query: 'anvil' });
    const results = async () =>
      (await world.db.query('select result from action_calls order by id')).map(({ result }) => JSON.parse(result));
    await room.ask('ana', 'Mina, look it up');
    await direct('mina', 'ben', 'look it up');
    expect((await results()).map(([best]) => best)).toMatchObject([
      { saidBy: 'user', name: 'Ben' },
      { saidBy: 'user', inGroupChat: 'a group chat' },
    ]);

    const [{ id }] = await room.facts('?query=anvil');
    await world.api.delete(`${room.path}/memories/${id}`);
    expect(await results()).toEqual([null, null]);
  });

  test('finds and forgets across locales and zones, in the index too', async () => {
    const room = await open({
      mina: { locale: 'de', timezone: 'Asia/Tokyo' },
      theo: { locale: 'es', timezone: 'America/Lima' },
    });
    await room.sayAs('theo', 'Zeitungen und Wohnungen');
    await room.past(Array.from({ length: 500 }, (_, n) => ['zed', `line ${n}`]));
    await room.bury();
    expect(await world.db.query('select from index_entries where key = 1')).toHaveLength(1);
    expect(await room.ask('ana', 'Mina, Zeitung?')).toContain('Zeitungen und');
    await room.bury();
    expect(await room.ask('ana', 'Theo, Wohnungen?')).toContain('Zeitungen und');

    const { id } = await room.add({ personaId: 'theo', text: 'Theo: Zeitungen, Wohnungen' });
    await world.api.delete(`${room.path}/memories/${id}`);
    expect(texts(await room.facts('?query=Zeitungen'))).not.toContain('Zeitungen und Wohnungen');
    expect(await world.db.query('select from index_entries where key = 1')).toEqual([]);
  });

  test("embeds a room once, with the host's model, whoever speaks", async () => {
    const using = (name) => ({ models: { embedding: `custom/${name}` } });
    world.model.scripts.embedding = embedding((text) => [Number(/dog|puppy/.test(text)), 0.1], 512);
    const room = await open({ mina: { ...using('first'), memory: 'off' }, theo: using('second'), ida: using('first') });
    await room.past([['ana', 'we got a puppy']]);
    await room.bury();
    for (const name of ['Theo', 'Mina', 'Theo'])
      await room.ask('ana', `${name}, hello`).then(() => world.pass(2 * MINUTE));
    const calls = world.model.named('embedding').filter(({ body }) => body.input.includes('we got a puppy'));
    expect(calls.map(({ body }) => body.model)).toEqual(['first']);
    await room.bury();
    expect(await room.ask('ben', 'Ida, any dog?')).toContain('we got a puppy');
  });
});

describe('a direct chat', () => {
  test("reads its user's own lines, for as long as the persona has a seat", async () => {
    const room = await open({ mina: {}, theo: {}, ida: { memory: 'explicit' } }, { name: 'The Tavern' });
    await room.say('ana', 'my ferret is Pip');
    await room.say('ben', 'my ferret is Rex');
    await room.sleep([{ sources: ['m1'], who: 'Ana', text: 'Ana owns a ferret.' }], 'Ferrets galore.');
    const { prompt, conversationId } = await direct('theo', 'ana', 'remember my ferret?');
    expect(prompt).toMatch(/The Tavern[^}]*ferret is Pip/);
    expect(prompt).not.toMatch(/Rex|owns a ferret|galore/);
    expect(await world.api.all(`/v1/conversations/${conversationId}/memories?query=Pip`)).toEqual([]);
    expect((await direct('ida', 'ana', 'remember my ferret?')).prompt).not.toContain('Pip');

    await room.change({ personaIds: ['mina'] });
    expect((await direct('theo', 'ana', 'and my ferret?')).prompt).not.toContain('Pip');
  });

  test('loses the draft and the traces that recalled a line when the room forgets it', async () => {
    const room = await open();
    const { id } = await room.say('ana', 'my ferret is Pip');
    await direct('mina', 'ana', 'remember my ferret?');
    const unrelated = await direct('theo', 'ana', 'good evening');
    await world.api.post('/v1/messages', { personaId: 'mina', userId: 'ana', text: 'the ferret again' });
    await world.step('recall');
    expect(await tracesWith('Pip')).toBeGreaterThan(1);

    await world.api.delete(`${room.path}/memories/${id}`);
    await world.pass(MINUTE);
    expect(lastPrompt()).toContain('the ferret again');
    expect(lastPrompt()).not.toContain('Pip');
    expect(await tracesWith('Pip')).toBe(0);
    expect((await world.api.get(`/v1/turns/${unrelated.turnId}`)).trace).not.toEqual([]);
  });
});

describe('changing and forgetting', () => {
  test.each(['PATCH', 'DELETE'])('%s of a fact reaches the turn of every persona', async (method) => {
    const room = await open({ mina: {}, theo: {}, ida: {} }, { respond: 'all' });
    const { id } = await room.add({ text: 'The password is swordfish.', pinned: true });
    await room.say('ana', 'hello');
    await world.step('recall', 'recall', 'recall');
    await world.api.raw(
      method,
      `${room.path}/memories/${id}`,
      method === 'PATCH' ? { text: 'It is marlin.' } : undefined,
    );
    await world.pass(HOUR);
    const calls = world.model.named('reply');
    expect(calls.map(speakerOf).sort()).toEqual(['Ida', 'Mina', 'Theo']);
    expect(calls.filter(({ prompt }) => prompt.includes('swordfish'))).toEqual([]);
    expect(await tracesWith('swordfish')).toBe(method === 'PATCH' ? 3 : 0);
  });

  test.each(['mina', 'theo'])(
    "forgetting %s's own fact reaches its seat, on the floor or in line",
    async (personaId) => {
      const room = await open(undefined, { respond: 'all' });
      const path = `/v1/personas/${personaId}/memories`;
      const { id } = await world.api.post(path, { text: 'The password is swordfish.', pinned: true });
      await room.say('ana', 'hello');
      await world.step('recall', 'recall');
      expect(await tracesWith('swordfish')).toBe(1);
      await world.api.delete(`${path}/${id}`);
      await world.pass(HOUR);
      expect(await room.speakers()).toHaveLength(2);
      expect(world.model.named('reply').filter(({ prompt }) => prompt.includes('swordfish'))).toEqual([]);
      expect(await tracesWith('swordfish')).toBe(0);
    },
  );

  test("a user's fact takes the replies and the gossip with it, and leaves what others said of themselves", async () => {
    const room = await open();
    await room.ask('ana', 'Theo, i have diabetes');
    await room.say('ben', '/remember i have diabetes');
    await room.say('cleo', 'so Ana has diabetes');
    await room.say('cleo', 'my dog has diabetes');
    await room.sleep([{ sources: ['m1'], who: 'Ana', text: 'Ana has diabetes.' }], 'Ana has diabetes. Ana said hello.');
    const [{ id }] = await room.facts('?userId=ana');
    const { body } = await world.api.raw('DELETE', `${room.path}/memories/${id}?dryRun=true`);
    expect(texts(body.messages)).toEqual(['Theo, i have diabetes', 'answer 1', 'so Ana has diabetes']);
    await world.api.delete(`${room.path}/memories/${id}`);
    expect(await room.facts()).toMatchObject([{ userId: 'ben' }]);
    expect(await room.ask('ben', 'Mina?')).toContain('"summaryOfEarlierChats":"Ana said hello."');
  });
});

test('forgetting a line hides the reply to it, also once its turn has been pruned', async () => {
  const room = await open();
  const { id } = await room.say('ana', 'Theo, a secret');
  await world.pass(SECOND);
  await room.ask('ben', 'Theo, hello');
  await world.db.query('delete from turns');
  const { body } = await world.api.raw('DELETE', `${room.path}/memories/${id}?dryRun=true`);
  expect(texts(body.messages)).toEqual(['Theo, a secret', 'answer 1']);
});

describe('the routes', () => {
  const refusal = async (...request) => (await world.api.raw(...request)).body;

  test('name the room that is missing, and give no way in as a conversation', async () => {
    const { id: key } = await open();
    for (const [method, path, body] of [
      ['GET', 'memories'],
      ['POST', 'memories', { text: 'a' }],
      ['PATCH', 'memories/a', {}],
      ['DELETE', 'memories/a'],
      ['POST', 'history', { messages: [] }],
      ['POST', 'sleep'],
    ]) {
      expect((await refusal(method, `/v1/rooms/none/${path}`, body)).code).toBe('room_not_found');
      expect((await refusal(method, `/v1/conversations/${key}/${path}`, body)).code).toBe('conversation_not_found');
    }
  });

  test('take a fact about one who is in the room, or about nobody', async () => {
    const room = await open();
    const why = async (about) => (await refusal('POST', `${room.path}/memories`, { text: 'a', ...about })).detail;
    expect(await why({ userId: 'ana' })).toContain('never been in this room');
    expect(await why({ personaId: 'ida' })).toContain('no persona with the id "ida"');
    expect(await why({ userId: 'ana', personaId: 'mina' })).toContain('not both');
    expect(await room.add({ text: 'It rains.' })).not.toHaveProperty('about');
    await world.api.post('/v1/personas/mina/memories', { text: 'Mina loves it when it rains.' });
    expect(texts(await room.facts('?query=rains'))).toEqual(['It rains.']);
  });

  test("import lines whose client ids are another writer's too", async () => {
    const room = await open();
    await room.say('ana', 'hello', { clientId: '1' });
    const line = { clientId: '1', text: 'hello', at: iso(START - DAY) };
    const writers = [
      { userId: 'ana' },
      { userId: 'ben' },
      { userId: 'mina' },
      { personaId: 'mina' },
      { userId: 'ben' },
    ];
    const messages = writers.map((writer) => ({ ...line, ...writer }));
    expect(await world.api.post(`${room.path}/history`, { messages })).toEqual({ imported: 3, skipped: 2 });
    expect(await world.api.post(`${room.path}/history`, { messages })).toEqual({ imported: 0, skipped: 5 });
  });

  test('import each line under its speaker, once, and admit nobody', async () => {
    const room = await open();
    const path = `${room.path}/history`;
    const at = iso(START - DAY);
    const line = { clientId: 'a', userId: 'ana', userName: 'Ana', text: 'Mina, hi', at };
    const messages = [line, { userId: 'ana', text: 'again', at }, { personaId: 'theo', text: 'hey', at }];
    expect(await world.api.post(path, { messages })).toEqual({ imported: 3, skipped: 0 });
    expect(await world.api.post(path, { messages: [line] })).toEqual({ imported: 0, skipped: 1 });
    const why = (...given) => refusal('POST', path, { messages: given });
    expect((await why({ ...line, text: 'Mina, bye' })).code).toBe('client_id_conflict');
    expect((await why({ text: 'a', at })).detail).toContain('messages.0.userId');
    expect((await why({ ...line, author: 'persona' })).detail).toContain('Needs `personaId`');
    expect((await why(messages[1], { personaId: 'ida', text: 'a', at })).detail).toContain('messages.1.personaId');

    await world.pass(MINUTE);
    expect((await room.messages()).map(({ author, name }) => `${author} ${name}`)).toEqual([
      'user Ana',
      'user Ana',
      'persona Theo',
    ]);
    expect(await world.api.all(`${room.path}/users`)).toEqual([]);
    expect(await world.db.query('select user_id from user_participants')).toEqual([{ userId: 'ana' }]);
  });
});
