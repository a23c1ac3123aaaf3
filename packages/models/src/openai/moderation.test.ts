import { Config } from '@kith/contracts';
import { moderation, Raw, recordingServer } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';
import { configureModels } from '../routing.ts';

async function endpoint(model, answer) {
  const { server, requests } = await recordingServer(({ json }) => answer(json));
  onTestFinished(() => server.stop());
  return { adapter: providerAdapter({ model, baseUrl: `${server.origin}/v1`, apiKey: 'the-key' }), requests };
}

test.each([
  ['omni-moderation-latest', 'self-harm/intent', 'self-harm/intent'],
  ['text-moderation-stable', 'self-harm', 'self-harm'],
  ['mistral-moderation-latest', 'selfharm', 'self-harm'],
])('%s gives the categories that any text falls under', async (model, theirs, ours) => {
  const flagsOf = (text) => (text === 'grim' ? [theirs] : []);
  const { adapter, requests } = await endpoint(model, (body) => moderation(body, flagsOf));
  const { categories, usage } = await adapter.moderate({ texts: ['fine', ' ', 'grim'] });
  expect([categories, usage.inputTokens > 0]).toEqual([[ours], true]);
  expect(requests).toMatchObject([
    { path: '/v1/moderations', headers: { authorization: 'Bearer the-key' }, json: { model, input: ['fine', 'grim'] } },
  ]);
});

test.each([0, 1795, 1995, 39_980])('a long text goes in pieces, and a sentence at %i is whole in one', async (at) => {
  const flagsOf = (text) => (text.includes('a grim sentence') ? ['self-harm'] : []);
  const { adapter, requests } = await endpoint('omni-moderation-latest', (body) => moderation(body, flagsOf));
  const filler = '🙂'.repeat(20_000);
  const text = `${filler.slice(0, at)}a grim sentence${filler.slice(at + 15)}`;
  expect((await adapter.moderate({ texts: [text] })).categories).toEqual(['self-harm']);
  expect(requests.map(({ json }) => json.input.length)).toEqual([16, 7]);
  expect(requests.flatMap(({ json }) => json.input).filter((piece) => !piece.isWellFormed())).toEqual([]);
});

test.each([
  [new Raw(200, { results: [] }), 'model_invalid_output', 'categories for each text'],
  [new Raw(200, { results: [{ categories: { spam: false } }] }), 'model_invalid_output', 'no category for self-harm'],
  [new Raw(429, { error: { message: 'Slow down' } }), 'model_rate_limited', 'Slow down'],
])('an answer that screens nothing is an error, never a pass: %#', async (answer, code, words) => {
  const { adapter } = await endpoint('omni-moderation-latest', () => answer);
  await expect(adapter.moderate({ texts: ['hi'] })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});

test('a moderation model serves safety and is refused for any other purpose', () => {
  const id = 'openai/omni-moderation-latest';
  const models = configureModels(Config.parse({ models: { safety: id, rewrite: id } }), { OPENAI_API_KEY: 'key' });
  const message = `${id} only moderates, so it can serve safety but not`;
  expect(models.problems({ needsKeys: true })).toEqual([`models.rewrite: ${message} rewrite.`]);
  expect(models.faultsIn({ safety: id, conversation: id }, null)).toEqual([
    { path: 'models.conversation', message: `${message} conversation.` },
  ]);
});

test('a chat model with the word in its name stays a chat model', () => {
  expect(providerAdapter({ model: 'llama-moderation', baseUrl: 'http://127.0.0.1/v1' })).not.toHaveProperty('moderate');
});
