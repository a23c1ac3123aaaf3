import { DAY, iso, MINUTE, SECOND } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { START, useWorld } from '@kith/fixtures/world';
import { embedding, Raw, reranking } from '@kith/testkit';
import { expect, test, vi } from 'vitest';

const world = useWorld();

const meaning = (text) => [Number(/dog|puppy/.test(text)), Number(/sister|sibling/.test(text)), 0.1];
const never = () => new Promise(() => {});
const numbered = (count, from = 0) => Array.from({ length: count }, (_, index) => `filler${from + index}`);

async function open(settings) {
  await world.restart(settings);
  world.model.scripts.embedding = embedding(meaning, 512);
  world.model.scripts.rerank = reranking((text) => Number(text.includes('green')));
  const chat = await openChat(world);
  const { api } = world;
  return {
    ...chat,
    async add(...texts) {
      for (const text of texts) await api.post(`${chat.path}/memories`, { text });
    },
    find: async (query) =>
      (await world.api.get(`${chat.path}/memories?query=${encodeURIComponent(query)}`)).data.map(({ text }) => text),
    past: (texts) =>
      world.api.post(`${chat.path}/history`, {
        messages: texts.map((text) => ({ clientId: text.slice(-20), author: 'user', text, at: iso(START - DAY) })),
      }),
    /** Says a text, and gives what its turn's trace has on skipped models. */
    async skipsOf(text) {
      const { turnId } = await api.say(chat.personaId, text);
      await world.pass(SECOND);
      const { trace, state } = await api.get(`/v1/turns/${turnId}`);
      expect(state).toBe('completed');
      return trace.filter(({ name }) => name === 'turn.search.skipped').map(({ data }) => data);
    },
  };
}

const TEAS = ['Tea, tea, tea.', 'The user once had some green tea at a station.', 'Tea is served at five.'];
const RERANK = { models: { rerank: 'custom/ranker' } };
const EMBEDDING = { models: { embedding: 'custom/vectors' } };

test('the reranker moves a hit up, and its calls are priced and held to a budget', async () => {
  const prices = { ranker: { call: 1 } };
  const chat = await open({ ...RERANK, prices, budgets: { fleet: { cost: 1 } } });
  await chat.add(...TEAS);
  const [reranked, overBudget] = [await chat.find('tea'), await chat.find('tea')];
  expect(reranked.indexOf(TEAS[1])).toBeLessThan(overBudget.indexOf(TEAS[1]));
  expect((await world.api.get('/v1/usage?purpose=rerank')).data).toMatchObject([{ calls: 1, cost: 1 }]);
});

test('the reranker reads a message after the one before it, unless that is forgotten', async () => {
  const chat = await open(RERANK);
  await chat.past(['hello', 'my code is 4417', 'tea then']);
  const lastShown = async () => chat.find('tea').then(() => world.model.named('rerank').at(-1).body.documents);
  expect(await lastShown()).toContain('my code is 4417\ntea then');
  const secret = (await chat.facts('?query=4417')).find(({ text }) => text.includes('4417'));
  await world.api.delete(`${chat.path}/memories/${secret.id}`);
  expect((await lastShown()).sort()).toEqual(['hello', 'hello\ntea then']);
});

test('a wrong answer leaves the order by words, is not retried, and is in the trace', async () => {
  const chat = await open(RERANK);
  await chat.add(...TEAS);
  world.model.scripts.rerank = () => new Raw(200, { results: [{ index: 0, relevance_score: 1 }] });
  expect(await chat.skipsOf('tea?')).toMatchObject([
    { purpose: 'rerank', model: 'custom/ranker', why: 'failed', code: 'model_invalid_output' },
  ]);
  expect(world.model.named('rerank')).toHaveLength(1);
  expect(world.model.named('reply')[0].prompt).toContain(TEAS[1]);
});

test('a fallback answers for a reranker that fails', async () => {
  const chat = await open({ models: { rerank: ['custom/down', 'custom/ranker'] } });
  await chat.add(...TEAS);
  const { rerank } = world.model.scripts;
  world.model.scripts.rerank = (call) => (call.body.model === 'down' ? new Raw(503) : rerank(call));
  expect(await chat.skipsOf('tea?')).toEqual([]);
  expect(world.model.named('rerank').map(({ body }) => body.model)).toEqual(['down', 'ranker']);
});

test('a slow model is left out for longer and longer, logged once a minute, and used again when it recovers', async () => {
  const chat = await open({ ...EMBEDDING, searchTimeoutSeconds: 0.05 });
  world.model.scripts.embedding = (call) => (call.body.input.join() === 'hey' ? never() : embedding(meaning)(call));
  const why = async () => (await chat.skipsOf('hey'))[0]?.why;
  expect([await why(), await why(), await why(), await why()]).toEqual(['slow', 'slow', 'slow', 'paused']);
  expect(world.logged.filter(({ msg }) => msg === 'A search went on without a model')).toHaveLength(1);

  // Background embedding goes on during the pause.
  await chat.add('The user has a dog.');
  expect(await world.db.query('select from vectors where fact_id is not null')).toHaveLength(1);

  world.clock.set(world.clock.now() + 30 * SECOND);
  expect([await why(), await why()]).toEqual(['slow', 'paused']);
  world.clock.set(world.clock.now() + 30 * SECOND);
  expect(await why()).toBe('paused');
  world.clock.set(world.clock.now() + 30 * SECOND);
  world.engine.config.searchTimeoutSeconds = 600;
  expect([await chat.find('puppy'), await chat.find('puppy')].map(([best]) => best)).toEqual([
    'The user has a dog.',
    'The user has a dog.',
  ]);
});

test('nothing is read for a reranker that is paused', async () => {
  const chat = await open(RERANK);
  await chat.past(['hello', 'tea first', 'tea then']);
  world.model.scripts.rerank = () => new Raw(404);
  const query = vi.spyOn(world.engine.db.hot, 'query');
  const readsOfLeads = () => query.mock.calls.filter(([text]) => String(text).includes(' as lead ')).length;
  for (let search = 0; search < 5; search++) await chat.find('tea');
  expect(readsOfLeads()).toBe(3);
  query.mockRestore();
  expect(await chat.skipsOf('tea?')).toMatchObject([{ purpose: 'rerank', why: 'paused' }]);
});

test('the deadline includes the wait for a slot', async () => {
  const providers = { one: { url: world.model.url, concurrency: 1 } };
  const chat = await open({ providers, models: { embedding: 'one/vectors' }, searchTimeoutSeconds: 0.05 });
  let release;
  world.model.scripts.embedding = (call) =>
    new Promise((resolve) => (release = () => resolve(embedding(meaning)(call))));
  const adding = chat.add('The user has a dog.');
  await world.model.calls.find(({ name }) => name === 'embedding');
  expect(await chat.find('dog')).toEqual(['The user has a dog.']);
  expect(world.model.named('embedding')).toHaveLength(1);
  release();
  await adding;
});

test('long and blank texts hold up no others, and a long query is read at its end', async () => {
  const chat = await open(EMBEDDING);
  await chat.past(['猫'.repeat(2000), `${' '.repeat(2500)}my sister`, 'a dog', ...numbered(20)]);
  await world.db.query("update messages set text = $1 where text = 'filler0'", ['\ufeff']);
  await world.db.query('delete from vectors');
  await world.pass(2 * MINUTE);
  expect(await world.db.query('select from vectors')).toHaveLength(23);
  expect(world.model.named('embedding').flatMap(({ body }) => body.input)).not.toContain('');
  expect((await chat.find('sibling'))[0]).toContain('my sister');
  expect((await chat.find(`sibling ${'and so on '.repeat(60)} puppy`))[0]).toBe('a dog');
});

test.each([
  [500, 'failed to encode response: json: unsupported value: NaN'],
  [400, 'The input was flagged by the content filter.'],
])('a text that is always refused with %i holds up no others, and is found by its words', async (status, message) => {
  const chat = await open(EMBEDDING);
  world.model.scripts.embedding = (call) =>
    call.body.input.includes('odd one') ? new Raw(status, { error: { message } }) : embedding(meaning)(call);
  await chat.past(['odd one', ...numbered(70), 'a dog']);
  await world.pass(2 * MINUTE);
  expect(await world.db.query('select key from vectors where length(bytes) = 0')).toHaveLength(1);
  expect([(await chat.find('puppy'))[0], await chat.find('odd')]).toEqual([
    'a dog',
    expect.arrayContaining(['odd one']),
  ]);
  expect(world.logged.filter(({ msg }) => msg.includes('refuses a text'))).toHaveLength(1);
});

test('no text is given up while the server refuses them all', async () => {
  const chat = await open(EMBEDDING);
  world.model.scripts.embedding = () => new Raw(500);
  await chat.past(['a dog', 'my sister']);
  expect(await world.db.query('select from vectors')).toEqual([]);
  world.model.scripts.embedding = embedding(meaning);
  await world.pass(2 * MINUTE);
  expect((await chat.find('puppy'))[0]).toBe('a dog');
});

test('a long conversation is embedded once, from a mark that a new model does not trust', async () => {
  const chat = await open(EMBEDDING);
  const sentTo = (name) =>
    world.model.named('embedding').flatMap(({ body }) => (body.model === name ? body.input : []));
  await chat.past(numbered(200));
  await world.pass(2 * MINUTE);
  expect(sentTo('vectors')).toEqual(numbered(200));
  expect(await world.db.query('select seq from embedding_marks')).toEqual([{ seq: 192 }]);

  await world.restart({ models: { embedding: 'custom/other' } });
  await chat.past(numbered(1, 200));
  expect(sentTo('other')).toEqual(numbered(64));
  await world.restart(EMBEDDING);
  await world.pass(2 * MINUTE);
  expect(sentTo('vectors').slice(200)).toEqual([...numbered(64), 'filler200']);
});

/** Opens a chat with more facts than sleep is shown, of which these are the oldest. */
async function openCrowded(...oldest) {
  const chat = await open(EMBEDDING);
  await chat.add(...oldest, ...numbered(45));
  return chat;
}

const shownToSleep = () => world.model.named('memory_extraction').at(-1).prompt;

test('sleep is shown the fact nearest to each message, even one with no vector yet, but no lore', async () => {
  const chat = await openCrowded('Has a dog.', 'Has a sister.', 'The dog is a wolf.');
  await world.db.query(
    `update fact_index set lore = '{"keys": ["moon"]}' where id = (select id from facts where statement like '%wolf.')`,
  );
  await chat.past(['my puppy barks', 'my sibling called']);
  await world.db.query('delete from vectors where fact_id in (select id from fact_index where lore is null)');
  await world.db.query("delete from steps where kind = 'embed'");
  await chat.sleep([]);
  expect(shownToSleep()).toContain('Has a dog.');
  expect(shownToSleep()).toContain('Has a sister.');
  expect(shownToSleep()).not.toContain('wolf');
});

test('sleep goes by words when the embedding model fails', async () => {
  const chat = await openCrowded('Has a dog.', 'Has a sister.');
  await chat.past(['my puppy barks', 'my sister called']);
  world.model.scripts.embedding = () => new Raw(503);
  await chat.sleep([]);
  expect(shownToSleep()).toContain('Has a sister.');
  expect(shownToSleep()).not.toContain('Has a dog.');
});
