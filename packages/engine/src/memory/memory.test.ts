import { DAY, HOUR, iso, MINUTE, SECOND } from '@kith/contracts';
import { START, useWorld } from '@kith/fixtures/world';
import { TABLES } from '@kith/store';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

async function open(settings, userId = 'ana') {
  const { api } = world;
  const personaId = settings?.personaId ?? (await api.persona(settings));
  const path = `/v1/conversations/${(await api.post('/v1/conversations', { personaId, userId })).id}`;
  return {
    personaId,
    path,
    add: (text, more) => api.post(`${path}/memories`, { text, ...more }),
    find: async (query) => (await api.get(`${path}/memories?query=${encodeURIComponent(query)}&limit=10`)).data,
    past: (...texts) =>
      api.post(`${path}/history`, {
        messages: texts.map((text, index) => ({
          clientId: text,
          author: 'user',
          text,
          at: iso(START - (60 - index) * DAY),
        })),
      }),
    prompt: (text) =>
      api
        .say(personaId, text, { userId })
        .then(() => world.pass(SECOND))
        .then(() => world.model.named('reply').at(-1).prompt),
  };
}

const FILLER = Array.from({ length: 12 }, (_, index) => `filler${index}`);

test.each([
  ['고양이가 아파요', '고양이'],
  ['집에 갔어', '집'],
  ['我的猫很可爱', '猫'],
  ['昨日ラーメンを食べた', 'ラーメン'],
  ['we met at a café', 'CAFE'],
  ['I was running marathons', 'marathon runs'],
  ['у меня две кошки', 'кошка'],
  ['Işık', 'ışık'],
  ['izmir', 'İZMİR'],
  ['Łódź', 'lodz'],
  ['ёлка', 'елка'],
  ['οδός', 'ΟΔΟΣ'],
  ['أَحْمَد', 'احمد'],
  ['كتاب', 'کتاب'],
  ['٤٤١٧', '4417'],
  ['שָׁלוֹם', 'שלום'],
  ['ネコが好き', 'ねこ'],
  ['Kaffee\u00admaschine', 'kaffeemaschine'],
  ["50% off'); drop table facts;--", "'); drop"],
])('%s is found by %s, as a fact and as a message', async (stored, asked) => {
  const { add, past, find } = await open();
  await add(stored);
  await past(stored, ...FILLER);
  expect((await find(asked)).slice(0, 2)).toMatchObject([
    { kind: 'fact', text: stored },
    { kind: 'message', clientId: stored },
  ]);
});

test('a rare word outweighs a common one, and a date or a speaker in the query counts', async () => {
  const { path, find } = await open();
  await world.api.patch(path, { userName: 'Ana' });
  const rows = [
    ['user', 'a walk', '2026-05-03'],
    ['user', 'a walk', '2026-08-03'],
    ['persona', 'a walk', '2026-09-03'],
    ['user', 'the aquarium', '2026-10-03'],
  ];
  const spaced = rows.flatMap(([author, text, date]) =>
    [text, 'x1', 'x2'].map((each, at) => ({
      clientId: `${date} ${at}`,
      author,
      text: each,
      at: `${date}T10:00:0${at}Z`,
    })),
  );
  await world.api.post(`${path}/history`, { messages: spaced });
  const best = async (query) => (await find(query))[0].clientId;
  expect([await best('walk aquarium'), await best('the walk in May'), await best("Mina's walk")]).toEqual([
    '2026-10-03 0',
    '2026-05-03 0',
    '2026-09-03 0',
  ]);
});

test('history is imported in order of time, once, and is never answered', async () => {
  const { path, past } = await open();
  expect([await past('a', 'b'), await past('a', 'b', 'c')]).toEqual([
    { imported: 2, skipped: 0 },
    { imported: 1, skipped: 2 },
  ]);
  const clash = {
    messages: [
      { clientId: 'new', author: 'user', text: 'new', at: iso(START) },
      { clientId: 'a', author: 'user', text: 'other', at: iso(START) },
    ],
  };
  expect((await world.api.raw('POST', `${path}/history`, clash)).status).toBe(409);
  expect(
    (await world.api.raw('POST', `${path}/history`, { messages: Array(1001).fill(clash.messages[0]) })).body.detail,
  ).toContain('1000');
  await world.pass(MINUTE);
  expect([(await world.api.all(`${path}/messages`)).map(({ text }) => text), world.model.named('reply')]).toEqual([
    ['a', 'b', 'c'],
    [],
  ]);
});

test('a prompt has every pinned fact, no more than the cap of others, and an old message that matches', async () => {
  await world.restart({ promptMemories: 6, models: { memoryExtraction: 'off' } });
  const { personaId, add, past, prompt } = await open();
  await world.api.post(`/v1/personas/${personaId}/memories`, { text: 'Pinned lore.', pinned: true });
  await add('The user keeps an oboe.');
  for (const text of FILLER) await add(`Noise ${text}.`);
  await past(
    ...Array.from({ length: 230 }, (_, index) => (index === 0 ? 'my oboe teacher is Vera' : `chatter${index}`)),
  );
  await world.pass(200 * DAY);
  const text = await prompt('about the oboe');
  expect(text).toMatch(/Pinned lore.*keeps an oboe.*earlierMessagesThatComeToMind.*teacher is Vera/s);
  expect(text.match(/Noise filler/g)).toEqual(Array(3).fill('Noise filler'));
});

test("recall's places go to old messages, not to those that the prompt shows anyway", async () => {
  await world.restart({ promptMemories: 4 });
  const { path, past, prompt } = await open();
  await past('the heron stood by the old mill pond', ...FILLER);
  world.model.scripts.memory_extraction = () => ({ facts: [], summary: '' });
  await world.api.post(`${path}/sleep`);
  await world.pass();
  const today = [...Array(8).fill('heron'), ...FILLER].map((text, n) => ({
    clientId: `t${n}`,
    author: 'user',
    text,
    at: iso(START - (30 - n) * MINUTE),
  }));
  await world.api.post(`${path}/history`, { messages: today });
  expect(await prompt('heron?')).toContain('old mill pond');
});

test("with nothing known, the prompt says so in the persona's language; the last exchange is there however old", async () => {
  const { prompt } = await open({ locale: 'ko' });
  world.model.scripts.memory_extraction = () => ({ facts: [] });
  expect(await prompt('안녕')).toContain('"youRememberAboutTheUser":"기억이 없음"');
  await world.pass(90 * DAY);
  expect(await prompt('hello')).toContain('re: 안녕');
});

test('a repeated clientId replaces a fact, one expires at its time, and one can go to many personas or none', async () => {
  const { api } = world;
  const { personaId, add, find } = await open();
  await add('Level 1.', { clientId: 'level' });
  await add('Level 2.', { clientId: 'level', until: iso(START + HOUR) });
  expect(await find('level')).toMatchObject([{ text: 'Level 2.', clientId: 'level' }]);
  await world.pass(HOUR);
  expect(await find('level')).toEqual([]);

  const other = await api.persona();
  expect(
    (await api.raw('POST', '/v1/memories', { personaIds: [personaId, 'zz-nobody'], text: 'The bridge fell.' })).status,
  ).toBe(404);
  expect(await find('bridge')).toEqual([]);
  const { data } = await api.post('/v1/memories', { personaIds: [personaId, other], text: 'The bridge fell.' });
  expect(await find('bridge')).toMatchObject([{ scope: 'persona' }]);
  const theirs = data.find((fact) => fact.personaId === other);
  expect((await api.raw('DELETE', `/v1/personas/${personaId}/memories/${theirs.id}`)).status).toBe(404);
});

test('with an embedding model, search finds by meaning too, and falls back to words when it fails', async () => {
  await world.restart({ models: { embedding: 'custom/vectors' } });
  const meaning = (text) => [/dog|puppy/.test(text), /tea|drink/.test(text), true].map(Number);
  world.model.scripts.embedding = ({ body }) =>
    new Raw(200, { data: body.input.map((text, index) => ({ index, embedding: meaning(text) })) });
  const { add, past, find, prompt } = await open();
  await add('The user has a dog.');
  await past('green tea is best', ...FILLER, ...Array.from({ length: 200 }, (_, index) => `more${index}`));
  expect([(await find('puppy'))[0].text, (await find('drink'))[0].text]).toEqual([
    'The user has a dog.',
    'green tea is best',
  ]);
  expect(await prompt('a drink?')).toContain('green tea is best');

  world.model.scripts.embedding = () => new Raw(500);
  expect([await find('puppy'), (await find('dog'))[0].text]).toEqual([[], 'The user has a dog.']);
  expect(await prompt('still there?')).toContain('still there?');
});

test('a search by meaning spends no place on a message that the prompt shows anyway', async () => {
  await world.restart({ models: { embedding: 'custom/vectors' }, promptMemories: 1 });
  const meaning = (text) => [/tea|drink|cup/.test(text), /green/.test(text), 0.1].map(Number);
  world.model.scripts.embedding = ({ body }) =>
    new Raw(200, { data: body.input.map((text, index) => ({ index, embedding: meaning(text) })) });
  const { past, prompt } = await open();
  await past('green tea is best', ...Array.from({ length: 210 }, (_, index) => `more${index}`), 'a cup');
  expect(await prompt('drink?')).toContain('green tea is best');
});

test('the two optional models choose among the candidates, and cannot drop a pinned fact', async () => {
  await world.restart({ models: { mandatoryMemory: 'custom/a', contextualMemory: 'custom/b' } });
  const pick =
    (word) =>
    ({ body }) => ({
      keep: [
        99,
        ...JSON.parse(body.messages[1].content)
          .memories.filter(({ text }) => text.includes(word))
          .map(({ number }) => number),
      ],
    });
  Object.assign(world.model.scripts, { mandatory_memories: pick('name'), contextual_memories: pick('green') });
  const { add, prompt } = await open();
  await add('Always.', { pinned: true });
  for (const text of ['Her name is Ana.', 'She likes green tea.', 'She likes black tea.']) await add(text);
  expect((await prompt('tea?')).match(/\bAlways|name is Ana|green tea|black tea/g)).toEqual([
    'Always',
    'green tea',
    'name is Ana',
  ]);
});

test("a secret of each of 50 users, `Ana` and `ana` among them, is in no other's prompt", async () => {
  const personaId = await world.api.persona();
  const users = ['Ana', 'ana', 'ana ', ' Ana', ...Array.from({ length: 46 }, (_, index) => `user${index}`)];
  world.model.scripts.memory_extraction = ({ prompt }) => ({
    facts: [{ text: `The user's secret is ${/word\d+x/.exec(prompt)}.`, sources: ['m1'], important: true }],
  });
  for (const [index, userId] of users.entries())
    await world.api.say(personaId, `my secret is word${index}x`, { userId });
  await world.pass(3 * DAY);
  for (const [index, userId] of users.entries())
    await world.api.say(personaId, `what is the secret? ${index}`, { userId });
  await world.pass();

  const secretsIn = ({ prompt }) => [...new Set(prompt.match(/word\d+x/g))];
  const calls = world.model.calls.items.filter(({ name }) => name !== 'profile');
  expect(calls.map(secretsIn).filter((secrets) => secrets.length !== 1)).toEqual([]);
  const known = world.model
    .named('reply')
    .slice(50)
    .map((call) => [call.pending[0].split(' ').at(-1), secretsIn(call)]);
  expect(Object.fromEntries(known)).toEqual({ ...users.map((_, index) => [`word${index}x`]) });
});

async function dump() {
  const tables = await Promise.all(TABLES.map((table) => world.db.query(`select to_jsonb(t) as row from ${table} t`)));
  return JSON.stringify(tables);
}

test.each(['reply', 'memory_extraction'])(
  'after an erasure during a %s call, the database holds nothing of the user',
  async (during) => {
    const { api, model, receiver } = world;
    const userId = 'zqx-id';
    await api.subscribe(receiver);
    receiver.respond = (event) => new Raw(500, event);
    const { personaId, path, add } = await open(undefined, userId);
    const kept = await api.say(personaId, 'I stay', { userId: 'ben' });
    await api.put(`/v1/users/${userId}`, { name: 'zqx-name' });
    const { token } = await api.post('/v1/tokens', { userId });
    await add('zqx-fact', { topics: ['zqx-topic'] });
    await api.put(`${path}/availability`, { mode: 'online', reason: 'zqx-reason' });
    await api.post(`${path}/openers`, { instruction: 'zqx-instruction', at: iso(START + 9 * DAY) });
    const say = () =>
      api.say(personaId, 'zqx-text', {
        userId,
        userName: 'zqx-nick',
        context: 'zqx-context',
        metadata: { a: 'zqx-meta' },
      });
    await say().then(() => world.pass(SECOND));
    const exported = JSON.stringify(await api.get(`/v1/users/${userId}/export`));
    expect(new Set(exported.match(/zqx-\w+/g))).toEqual(
      new Set(
        ['id', 'name', 'nick', 'text', 'meta', 'context', 'fact', 'topic', 'reason'].map((part) => `zqx-${part}`),
      ),
    );

    model.scripts[during] = () =>
      api
        .delete(`/v1/users/${userId}`)
        .then(() => ({ messages: ['zqx-late'], facts: [{ text: 'zqx-late', sources: ['m1'] }] }));
    await (during === 'reply' ? say() : api.post(`${path}/sleep`));
    await world.pass(MINUTE);
    expect((await dump()).match(/zqx-\w+/g)).toBeNull();
    expect((await api.raw('GET', '/v1/conversations', undefined, { authorization: `Bearer ${token}` })).status).toBe(
      401,
    );
    expect([await api.bubbles(kept.conversationId), (await api.all('/v1/usage?groupBy='))[0].calls]).toEqual([
      ['re: I stay'],
      4,
    ]);
  },
);
