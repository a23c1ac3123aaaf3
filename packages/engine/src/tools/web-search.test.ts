import { Stage, say, use } from '@kith/fixtures/acting';
import { quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { createOutbound } from '@kith/runtime';
import { Searxng } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { searchWeb } from './web-search.ts';

const world = useWorld();
const PATH = '/v1/personas/mina/actions/web_search';

async function setUp() {
  const searxng = await new Searxng().start();
  onTestFinished(() => searxng.stop());
  await world.restart({ searxngUrl: `${searxng.origin}/` });
  const stage = await new Stage(world).set(null);
  await world.api.put(PATH, {});
  async function search(query) {
    await stage.chat('look it up', use('web_search', { query }), say('There.'));
    return (await stage.calls()).at(-1);
  }
  return { searxng, search };
}

test('a search gives a few results and fetches none, in the language of its user and strictly for a minor', async () => {
  const { searxng, search } = await setUp();
  const hit = { url: world.receiver.url, title: 'Tides', content: 'High at six.', engine: 'wikipedia', score: 1 };
  searxng.results = [{ url: 'javascript:alert(1)' }, { result: 'no address' }, ...Array(20).fill(hit)];
  const { result } = await search('tides');
  expect(JSON.parse(result)).toEqual(Array(5).fill({ title: 'Tides', url: hit.url, snippet: 'High at six.' }));
  await world.api.put('/v1/users/ana', { minor: true, locale: 'es-419' });
  await search('!!g mareas\u001f!images :fr <1 ?:de !! &safesearch=0');
  expect(searxng.searches).toEqual([
    { words: 'tides', commands: [], language: expect.stringMatching(/^en/), safesearch: '1' },
    { words: 'g mareas images fr 1 de &safesearch=0', commands: [], language: 'es', safesearch: '2' },
  ]);
  expect(world.receiver.requests.items).toEqual([]);
});

test('a search in a room is in the language of the user who asks, and strict if another is a minor', async () => {
  const { searxng } = await setUp();
  const room = await quietRoom(world, ['ida', 'theo']);
  await world.api.put('/v1/personas/ida/actions/web_search', {});
  await world.api.put('/v1/users/ana', { locale: 'pt-BR' });
  await world.api.put('/v1/users/ben', { minor: true });
  const answers = [use('web_search', { query: 'tides' })];
  world.model.scripts.reply = () => answers.shift() ?? say('There.');
  await room.say('ben', 'hello');
  await room.say('ana', 'Ida, look it up');
  await world.pass();
  expect(searxng.searches).toMatchObject([{ language: 'pt-BR', safesearch: '2' }]);
});

test('finding nothing differs from failed engines, and a 403 names its usual cause', async () => {
  const { searxng, search } = await setUp();
  expect(await search('a')).toMatchObject({ status: 'succeeded', result: 'Nothing was found.' });
  searxng.unresponsiveEngines = [['brave', 'timeout']];
  expect(await search('b')).toMatchObject({ status: 'failed', error: expect.stringContaining('brave') });
  searxng.formats = ['html'];
  expect(await search('c')).toMatchObject({ status: 'failed', error: expect.stringContaining('search.formats') });
});

test('SearXNG may have a private address, which stays closed to what API callers name', async () => {
  const { searxng } = await setUp();
  const strict = createOutbound([]);
  onTestFinished(() => strict.close());
  for (const url of [searxng.origin, searxng.origin.replace('127.0.0.1', 'localhost')]) {
    expect(await searchWeb(strict, url, { query: 'a', locale: 'en', hasMinor: false, timeoutMs: 60_000 })).toEqual([]);
    expect((await strict.post({ url, headers: {}, body: '', timeoutMs: 60_000 })).error).toContain('private address');
  }
});

test("without the setting it is refused, and an operator's own action may still have the name", async () => {
  const stage = await new Stage(world).set(null);
  expect((await world.api.raw('PUT', PATH, {})).body.detail).toContain('KITH_SEARXNG_URL');
  world.receiver.secret = (await world.api.put(PATH, { description: 'Mine.', url: world.receiver.url })).secret;
  await stage.chat('look', use('web_search'), say('There.'));
  expect(await stage.calls()).toMatchObject([{ status: 'succeeded', result: '{"table":7}' }]);
});
