import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SECOND } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { loadSettings } from '@kith/runtime';
import { completion, imitateProvider, Raw, RIGHT_KEY, startProxy } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';

const world = useWorld();

async function turnOf(personaId, text = 'hi') {
  const { turnId } = await world.api.say(personaId, text);
  await world.pass(SECOND);
  return world.api.get(`/v1/turns/${turnId}`);
}

const draftOf = (turn) => turn.trace.find(({ name }) => name === 'turn.drafted').data;

function settingsFrom(files) {
  const folder = mkdtempSync(join(tmpdir(), 'kith-providers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return loadSettings({ models: true }, {}, folder);
}

test("a purpose's sampling reaches its calls, and no others", async () => {
  const { config } = settingsFrom({
    'kith.config.yaml':
      'sampling:\n  conversation: { temperature: 0, topP: 0.9, maxTokens: 300, reasoningEffort: none }',
  });
  await world.restart({ sampling: config.sampling });
  await turnOf(await world.api.persona());
  expect(world.model.named('reply')[0].body).toMatchObject({
    temperature: 0,
    top_p: 0.9,
    max_tokens: 300,
    reasoning_effort: 'none',
  });
  expect(world.model.named('profile')[0].body).not.toHaveProperty('temperature');
});

test('bad sampling stops the start, with each setting named', () => {
  const yaml = 'sampling:\n  conversation: { temperature: true, topP: 0, maxTokens: 20.5, reasoningEffort: off }';
  expect(() => settingsFrom({ 'kith.config.yaml': yaml })).toThrow(
    /conversation.temperature: Must.*topP: Must.*maxTokens: Must.*reasoningEffort: Must be one of none/s,
  );
});

test('a setting that the model refuses costs no turn, and is logged once', async () => {
  await world.restart({ sampling: { conversation: { temperature: 0.2 } } });
  world.model.scripts.reply = ({ body }) =>
    'temperature' in body
      ? new Raw(400, { error: { message: "Unsupported parameter: 'temperature'" } })
      : { messages: ['ok'] };
  const personaId = await world.api.persona();
  await turnOf(personaId);
  expect(await world.api.bubbles((await turnOf(personaId)).conversationId)).toEqual(['ok', 'ok']);
  expect(world.logged.filter(({ setting }) => setting)).toMatchObject([
    { setting: 'sampling.conversation.temperature' },
  ]);
});

test('a context that the server states sizes later prompts, without any setting', async () => {
  const personaId = await world.api.persona();
  for (let index = 0; index < 10; index++) await turnOf(personaId, 'word '.repeat(400));
  world.model.reset();
  world.model.scripts.reply = ({ prompt, body }) =>
    prompt.length / 4 + body.max_tokens > 4096
      ? new Raw(400, { object: 'error', message: "This model's maximum context length is 4096 tokens." })
      : { messages: ['fits'] };
  const { conversationId } = await turnOf(personaId);
  expect(world.model.named('reply').length).toBeGreaterThan(1);
  world.model.calls.items.length = 0;
  await turnOf(personaId, 'word '.repeat(400));
  expect(world.model.named('reply')).toHaveLength(1);
  expect((await world.api.bubbles(conversationId)).slice(-2)).toEqual(['fits', 'fits']);
});

test('in a small context, a model that thinks gets half of it', async () => {
  await world.restart({ providers: { custom: { contextTokens: 4096 } } });
  const personaId = await world.api.persona();
  for (let index = 0; index < 6; index++) await turnOf(personaId, 'word '.repeat(300));
  world.model.scripts.reply = () =>
    new Raw(200, completion(null, { message: { content: '{"messages":["ok"]}', reasoning: 'hmm' } }));
  await turnOf(personaId);
  await turnOf(personaId);
  const [before, after] = world.model
    .named('reply')
    .slice(-2)
    .map(({ body }) => body.max_tokens);
  expect(before).toBe(1024);
  expect(after).toBeGreaterThanOrEqual(2048);
});

test.each([
  [{ cacheWrite: 1250 }, 0.0935],
  [{}, 0.086],
])('with the price %j, a turn on Anthropic that wrote to the cache costs %f', async (price, cost) => {
  const { server, url, requests } = await imitateProvider('anthropic');
  onTestFinished(() => server.stop());
  await world.restart({
    providers: { anthropic: { url, key: RIGHT_KEY } },
    models: { conversation: 'anthropic/good' },
    prices: { good: { input: 1000, cachedInput: 100, output: 2000, ...price } },
  });
  await turnOf(await world.api.persona());
  // The imitation's answer fits no schema of Kith's, so the turn makes its corrective call too.
  expect(requests.map(({ json }) => json.output_config.format.type)).toEqual(['json_schema', 'json_schema']);
  const { data } = await world.api.get('/v1/usage');
  expect(data.find(({ purpose }) => purpose === 'conversation')).toMatchObject({
    inputTokens: 200,
    cachedTokens: 120,
    cost: 2 * cost,
  });
});

test('a proxy that is set in .env carries model calls', async () => {
  const proxy = await startProxy(world.model.server.port);
  onTestFinished(() => proxy.stop());
  const { models } = settingsFrom({
    '.env': `HTTP_PROXY=${proxy.url}\nKITH_MODEL=m\nKITH_MODEL_URL=http://models.test/v1`,
  });
  world.engine.models = models;
  expect(draftOf(await turnOf(await world.api.persona())).model).toBe('custom/m');
  expect(proxy.seen.at(-1).target).toBe('http://models.test/v1/chat/completions');
});
