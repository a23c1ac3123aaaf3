import { DAY, HOUR, iso, MINUTE, SECOND } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const SISTER = "The user's sister is called Lena.";
const MOVED = 'Lena moved to Oslo.';
const ALIAS = { alias: 'my sister', topic: 'Lena' };

async function open(settings = {}) {
  const chat = await openChat(world, settings);
  const id = chat.path.split('/').at(-1);
  const add = (text, topics, more = {}) => world.api.post(`${chat.path}/memories`, { text, topics, ...more });
  const search = async (query) => (await world.api.get(`${chat.path}/memories?limit=10&query=${query}`)).data;
  const found = async (query) => (await search(query)).flatMap(({ kind, text }) => (kind === 'fact' ? text : []));
  /** Gives what a turn's search recalls for a message, after enough new facts that no other is in mind anyway. */
  async function recalled(text) {
    for (let n = 0; n < 30; n++) await add(`Parcel ${n} came.`, []);
    // A search also goes by the last hour's messages.
    await world.pass(2 * HOUR);
    return chat.say(text);
  }
  return { ...chat, id, add, search, found, recalled };
}

/** Opens a chat in which sleep has learned of Lena, by a fact that does not say who she is. */
async function withAlias() {
  const chat = await open();
  await chat.say('my sister Lena plays the oboe');
  await chat.sleep([{ sources: ['m1'], text: 'Lena plays the oboe.', topics: ['Lena'], ...ALIAS }]);
  const [source] = await chat.facts();
  await chat.add(MOVED, ['Lena']);
  return { ...chat, source };
}

const aliasRows = () =>
  world.db.query(
    'select id from topic_aliases union all select alias_id from alias_terms union all select alias_id from alias_sources',
  );

test('a fact leads to the others of its topics, which rank below it and lead no further', async () => {
  const { add, search } = await open();
  await add(MOVED, ['Lena', 'Oslo']);
  await add('The ferry from there is slow.', ['Oslo']);
  await add(SISTER, ['sister', 'Lena']);
  const hits = await search('How is my sister?');
  expect(hits).toMatchObject([{ text: SISTER, topics: ['sister', 'Lena'] }, { text: MOVED }]);
  expect(hits[1].score).toBeLessThan(hits[0].score);
});

test('a linked fact reaches the prompt although many messages match', async () => {
  const { add, path, recalled, search } = await open();
  await add(MOVED, ['Lena']);
  await add(SISTER, ['sister', 'Lena']);
  const messages = Array.from({ length: 60 }, (_, n) => ({
    author: 'user',
    text: n % 3 ? `the tram was late ${n}` : 'my sister rang',
    at: iso(world.clock.now() - 30 * DAY + n * MINUTE),
  }));
  await world.api.post(`${path}/history`, { messages });
  expect((await search('How is my sister?')).at(-1).text).toBe(MOVED);
  expect(await recalled('How is my sister?')).toContain(MOVED);
});

test("a speaker's topic and a crowded one lead nowhere, and any other to a few facts", async () => {
  const { add, found } = await open();
  await world.api.put('/v1/users/ana', { name: 'Ana Reis' });
  for (const topics of [[], ['Ana'], ['mina']]) await add('Tea is best cold.', topics);
  await add('Owns a kayak.', ['user', 'Ana', 'Mina']);
  expect(await found('kayak')).toEqual(['Owns a kayak.']);

  await add('Owns a tuba.', ['things']);
  for (let n = 1; n < 50; n++) await add(`Has item ${n}.`, ['things']);
  expect(await found('tuba')).toEqual(['Owns a tuba.', ...[49, 48, 47, 46, 45].map((n) => `Has item ${n}.`)]);
  await add('Has item 50.', ['things']);
  expect(await found('tuba')).toEqual(['Owns a tuba.']);
});

test("a link gives no expired fact and no other user's, even if a row ties the two", async () => {
  const { add, found, personaId } = await open();
  const other = await world.api.post('/v1/conversations', { personaId, userId: 'ben' });
  const foreign = await world.api.post(`/v1/conversations/${other.id}/memories`, { text: MOVED, topics: ['Lena'] });
  const { id } = await add(SISTER, ['Lena']);
  await add('Lena has a cold.', ['Lena'], { until: iso(world.clock.now() + SECOND) });
  await world.db.query("insert into fact_topics select $2, topic_id, null, 9, '' from fact_topics where fact_id = $1", [
    id,
    foreign.id,
  ]);
  await world.pass(SECOND);
  expect(await found('sister')).toEqual([SISTER]);
});

test('in a turn, lore is not linked to, and leads nowhere by its topics or its alias', async () => {
  const { add, path, recalled, source } = await withAlias();
  const secret = await add('Lena is a spy.', ['Lena']);
  const makeLore = (id) => world.api.patch(`${path}/memories/${id}`, { keys: ['zzz'] });
  await makeLore(secret.id);
  const prompt = await recalled('How is my sister?');
  expect(prompt).toContain(MOVED);
  expect(prompt).not.toContain('spy');

  await makeLore(source.id);
  expect(await recalled('Does my sister play the oboe?')).not.toContain(MOVED);
});

test("an alias from sleep finds its topic's facts, and is in the user's export until erasure", async () => {
  const { found, source } = await withAlias();
  expect(source.aliases).toEqual([ALIAS]);
  expect(await found('Any news of my sisters?')).toEqual([MOVED, 'Lena plays the oboe.']);
  const { conversations } = await world.api.get('/v1/users/ana/export');
  expect(conversations).toMatchObject([{ aliases: [ALIAS], memories: [{ topics: ['Lena'] }, { topics: ['Lena'] }] }]);
  await world.api.raw('DELETE', '/v1/users/ana');
  expect(await aliasRows()).toEqual([]);
});

test('sleep keeps no alias that the user did not say, and finds the name among the topics', async () => {
  const { say, sleep, facts } = await open();
  await say('my sister Lena and Tom came by');
  await sleep([
    { sources: ['m1'], text: 'Tom came by.', topics: ['Tom'], alias: 'my husband' },
    { sources: ['m1'], text: SISTER, topics: ['sister', 'Lena'], alias: 'my sister' },
    { sources: ['m1'], text: 'Had guests.', topics: [], alias: { odd: true } },
  ]);
  expect((await facts()).map(({ aliases }) => aliases)).toEqual([[], [ALIAS], []]);
});

test.each([
  ['forgetting', ({ path, source }) => world.api.raw('DELETE', `${path}/memories/${source.id}`)],
  [
    'rewording',
    ({ path, source }) => world.api.patch(`${path}/memories/${source.id}`, { text: 'Lena is a colleague.' }),
  ],
  [
    'superseding',
    async ({ say, sleep }) => {
      await say('Lena gave up the oboe');
      await sleep([{ sources: ['m1'], text: 'Lena gave up the oboe.', topics: ['Lena'], supersedes: 'f1' }]);
    },
  ],
])('%s the fact that brought an alias deletes it', async (_, change) => {
  const chat = await withAlias();
  await change(chat);
  expect(await aliasRows()).toEqual([]);
  expect(await chat.found('sister')).toEqual([]);
});

test("forgetting the message that gave an operator's fact an alias deletes the alias, and keeps the fact", async () => {
  const { add, say, sleep, facts, path } = await open();
  await add(MOVED, ['Lena'], { at: iso(world.clock.now() - DAY) });
  await say('my sister Lena is in Oslo now');
  await sleep([{ sources: ['m1'], text: MOVED, topics: ['Lena'], ...ALIAS }]);
  const [{ aliases, messageIds }] = await facts();
  expect(aliases).toEqual([ALIAS]);
  await world.api.delete(`${path}/memories/${messageIds[0]}`);
  expect(await facts()).toMatchObject([{ text: MOVED }]);
  expect(await aliasRows()).toEqual([]);
});

test('an alias stays while another fact has brought it too, and moves to a new bearer', async () => {
  const { say, sleep, path, source, found } = await withAlias();
  await say('my sister Lena bakes');
  await sleep([{ sources: ['m1'], text: 'Lena bakes.', topics: ['Lena'], ...ALIAS }]);
  await world.api.raw('DELETE', `${path}/memories/${source.id}`);
  expect(await found('sister')).toContain(MOVED);

  await say('my sister Rita sings');
  await sleep([{ sources: ['m1'], text: 'Rita sings.', topics: ['Rita'], alias: 'My sister' }]);
  expect(await found('sister')).toEqual(['Rita sings.']);
});

test('the offline model gives names as topics, and aliases', async () => {
  await world.restart({ model: 'offline', modelUrl: undefined });
  const { say, path, found, facts } = await open();
  await say('My sister is called Lena.', 'I helped Lena move to Oslo.');
  await world.api.post(`${path}/sleep`);
  await world.pass();
  expect(await facts()).toMatchObject([{ topics: ['Lena', 'Oslo'] }, { topics: ['Lena'], aliases: [ALIAS] }]);
  expect((await found('How is my sister?')).at(-1)).toContain('Oslo');
});
