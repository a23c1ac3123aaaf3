import { DAY, iso, MINUTE } from '@kith/contracts';
import { TEST_MODE } from '@kith/fixtures/mode';
import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { fillIndex, indexTerms } from '@kith/memory';
import { Raw, seededRandom } from '@kith/testkit';
import { expect, test } from 'vitest';
import { eraseConversations } from '../conversation/erase.ts';

const world = useWorld();

const WORDS = 'tram rain soup piano garden ticket lamp river boots cousin bakery winter chess ferry attic'.split(' ');
const texts = (memories) => memories.map(({ text }) => text);
const termOf = (word) => indexTerms(word, 0, { locale: 'en', timezone: 'UTC' })[0];

function filler(count, seed = 1) {
  const random = seededRandom(seed);
  const word = () => WORDS[Math.floor(random() ** 2 * WORDS.length)];
  return Array.from({ length: count }, (_, n) => `${Array.from({ length: 2 + (n % 9) }, word).join(' ')} n${n}`);
}

/** Opens a chat whose past has these texts, and leaves its `index` step waiting. */
async function longChat(past) {
  const chat = await openChat(world, { models: { memoryExtraction: 'off' } });
  const start = world.engine.clock.now() - 100 * DAY;
  const messages = past.map((text, n) => ({ text, author: n % 2 ? 'persona' : 'user', at: iso(start + n * MINUTE) }));
  for (let at = 0; at < messages.length; at += 1000)
    await world.api.post(`${chat.path}/history`, { messages: messages.slice(at, at + 1000) });
  const search = async (query) => (await world.api.get(`${chat.path}/memories?limit=20&query=${query}`)).data;
  await search('tram');
  return { ...chat, search, id: chat.path.split('/').at(-1) };
}

const indexed = async (space) =>
  (await world.db.query('select size from search_indexes where space = $1', [space]))[0]?.size ?? 0;
const postingsOf = (word) => world.db.query('select * from postings where term = $1', [termOf(word)]);

test('a search gives the same before, while and after its index is filled, across blocks', async () => {
  const { search, id } = await longChat(filler(4500));
  const all = () => Promise.all(['ferry attic', 'n4095 n4097', 'n4490 chess', 'n0'].map(search));
  const scanned = await all();
  expect(await indexed(id)).toBe(0);

  await world.run(await world.pending('index'));
  expect(await indexed(id)).toBe(500);
  expect(await all()).toEqual(scanned);

  await world.pass();
  expect(await indexed(id)).toBe(4500 - 32);
  expect(await all()).toEqual(scanned);
  expect(await world.pending('index')).toBeUndefined();
});

test('a short chat gets no index and no step', async () => {
  const { id } = await longChat(filler(100));
  expect([await world.pending('index'), await indexed(id)]).toEqual([undefined, 0]);
});

test('a turn orders the index, and then recalls from it', async () => {
  const { say, id } = await longChat(['my ferret is called Zorblat', ...filler(600)]);
  await world.db.query("delete from steps where kind = 'index'");
  await say('hello');
  expect(await indexed(id)).toBeGreaterThan(500);
  expect(await say('how old is my ferret')).toContain('Zorblat');
});

test('the last few messages help a question that leans on them, but not once they are old', async () => {
  const { say } = await longChat(['the ferret is Zorblat', ...filler(250)]);
  await say('I took the ferret to the vet');
  expect(await say('remember its name?')).toContain('Zorblat');
  await world.pass(120 * MINUTE);
  expect(await say('remember its name?')).not.toContain('Zorblat');
});

test('forgetting a message takes its postings, and leaves those of others with its words', async () => {
  const { search, path, id } = await longChat([
    'my ferret hid the passport',
    ...filler(600),
    'a ferret',
    ...filler(50),
  ]);
  await world.pass();
  const [size, [secret]] = [await indexed(id), await search('passport')];
  expect(await postingsOf('passport')).toHaveLength(1);

  await world.api.delete(`${path}/memories/${secret.id}`);
  expect(await postingsOf('passport')).toEqual([]);
  expect((await postingsOf('ferret')).map(({ data }) => data.length)).toEqual([4]);
  expect(await indexed(id)).toBe(size - 1);
  expect(texts(await search('ferret'))[0]).toBe('a ferret');
});

test('erasing a user leaves nothing in the index', async () => {
  await longChat(filler(600));
  await world.pass();
  const left = () =>
    world.db.query('select from postings union all select from index_entries union all select from search_indexes');
  expect((await left()).length).toBeGreaterThan(1000);
  await world.api.delete('/v1/users/ana');
  expect(await left()).toEqual([]);
});

test.runIf(TEST_MODE === 'fleet')(
  'filling an index waits for an erasure under way, and then stores nothing',
  async () => {
    const { id } = await longChat(filler(600));
    const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    const { filled } = await world.db.transaction(async (tx) => {
      await eraseConversations(tx, [id]);
      const filled = fillIndex(world.db, id).catch((error) => error);
      await expect.poll(() => world.db.query(waiting)).toHaveLength(1);
      return { filled };
    });
    expect([await filled, await indexed(id)]).toEqual([false, 0]);
  },
);

test("a persona's indexed facts can be reworded, ended, forgotten and replaced by an import", async () => {
  const { api } = world;
  const file = (facts) => JSON.stringify({ id: 'sage', displayName: 'Sage', seed: 'A sage.', facts });
  const path = '/v1/personas/sage/memories';
  const search = async (query) => (await api.get(`${path}?query=${query}`)).data;
  await api.raw(
    'POST',
    '/v1/personas/import',
    file(['Owns a quokka.', 'Fears a wombat.', 'Met a yak.', ...filler(600)]),
  );
  await search('tram');
  await world.pass();
  expect(await postingsOf('quokka')).toHaveLength(1);
  const [[quokka], [wombat]] = [await search('quokka'), await search('wombat')];

  await api.patch(`${path}/${quokka.id}`, { text: 'Owns a numbat.' });
  expect([await postingsOf('quokka'), texts(await search('numbat'))]).toEqual([[], ['Owns a numbat.']]);
  await api.delete(`${path}/${quokka.id}`);
  expect(await postingsOf('numbat')).toEqual([]);
  await api.patch(`${path}/${wombat.id}`, { until: iso(world.engine.clock.now() - 1) });
  expect(await search('wombat')).toEqual([]);

  await api.raw('POST', '/v1/personas/import?replace=true', file(['Rides a llama.']));
  expect([await search('yak'), texts(await search('llama'))]).toEqual([[], ['Rides a llama.']]);
  await world.pass(DAY);
  expect(await postingsOf('yak')).toEqual([]);
});

test('a fact that an import replaced while it was being embedded is not found by its vector', async () => {
  await world.restart({ models: { embedding: 'custom/vectors' } });
  const { api, model } = world;
  const file = JSON.stringify({ id: 'sage', displayName: 'Sage', seed: 'A sage.' });
  await api.raw('POST', '/v1/personas/import', file);
  model.scripts.embedding = async ({ body }) => {
    if (body.input.includes('Met a yak.')) await api.raw('POST', '/v1/personas/import?replace=true', file);
    return new Raw(200, { data: body.input.map((_, index) => ({ index, embedding: [1, 2] })) });
  };
  await api.post('/v1/personas/sage/memories', { text: 'Met a yak.' });
  expect((await api.get('/v1/personas/sage/memories?query=cattle')).data).toEqual([]);
});

test('a short message with the word ranks above its long neighbour, which ranks above a short one', async () => {
  const long = filler(20).join(' ');
  const { search } = await longChat([...filler(20), 'bicycles', long, ...filler(20), 'bicycles', 'lol', ...filler(20)]);
  const found = texts(await search('bicycles'));
  expect(found.slice(0, 3)).toEqual(['bicycles', 'bicycles', long]);
  expect(found).toContain('lol');
});
