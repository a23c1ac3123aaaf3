import { Config } from '@kith/contracts';
import { expect, test } from 'vitest';
import { configureModels } from './routing.ts';

const configure = (settings, env = {}) => configureModels(Config.parse(settings), env);
const ids = (models, ...args) => models.chain(...args).map(({ id }) => id);

test('KITH_MODEL serves four purposes, and the others are off', () => {
  const models = configure({ model: 'openrouter/vendor/name:free' });
  for (const purpose of ['initialization', 'schedule', 'conversation', 'memoryExtraction']) {
    expect(models.chain(purpose)[0].adapter.model).toBe('vendor/name:free');
  }
  for (const purpose of [
    'rewrite',
    'mandatoryMemory',
    'contextualMemory',
    'embedding',
    'rerank',
    'image',
    'safety',
    'speaker',
    'vision',
    'transcription',
    'speech',
  ])
    expect(ids(models, purpose)).toEqual([]);
});

test('with KITH_MODEL_URL the name is taken as it is', () => {
  expect(
    configure({ model: 'openai/gpt-oss', modelUrl: 'http://127.0.0.1:1/v1' }).chain('conversation')[0].adapter.model,
  ).toBe('openai/gpt-oss');
});

test("aliases nest, lists are fallback chains, and a persona's choice wins", () => {
  const models = configure({
    providers: { gpu: { url: 'http://127.0.0.1:1/v1' } },
    aliases: { smart: ['xai/grok', 'cheap'], cheap: 'gpu/small' },
    models: { conversation: 'smart', initialization: 'off' },
  });
  expect(ids(models, 'conversation')).toEqual(['xai/grok', 'gpu/small']);
  expect(ids(models, 'conversation', { conversation: 'cheap' })).toEqual(['gpu/small']);
  expect(ids(models, 'initialization')).toEqual([]);
  expect(models.faultsIn({ conversation: 'typo' })).toEqual([
    { path: 'models.conversation', message: expect.stringContaining('names no model') },
  ]);
});

test.each([
  [{ aliases: { a: 'b', b: 'a' } }, 'leads back to itself'],
  [{ models: { conversation: 'off' } }, 'cannot be off'],
  [{ models: { embedding: 'offline' } }, 'no rules for embedding'],
  [{ model: 'anthropic/claude' }, 'Set ANTHROPIC_API_KEY'],
  [{ model: 'gpu/x', providers: { gpu: {} } }, 'providers.gpu.url'],
  [{ modelUrl: 'http://127.0.0.1:1/v1' }, "that server's name for the model"],
  [{ model: 'ollama/x', budgets: { fleet: { cost: 5 } } }, 'under prices'],
  [{ tiers: { plus: { models: { conversation: 'typo' } } } }, 'tiers.plus.models.conversation: "typo" names no model'],
  [{ tiers: { plus: { models: { safety: 'anthropic/claude' } } } }, 'Set ANTHROPIC_API_KEY'],
  [{ tiers: { plus: { models: { embedding: 'ollama/x' } } } }, 'tiers.plus.models.embedding: A search needs'],
  [{ tiers: { plus: { models: { conversation: 'ollama/x' }, budget: { cost: 1 } } } }, 'under prices'],
  [{ model: 'ollama/x', tiers: { default: { budget: { cost: 1 } } } }, 'under prices'],
])('%j is a problem', (settings, words) => {
  expect(configure(settings).problems({ needsKeys: true }).join()).toContain(words);
});

test('a gateway needs no keys', () => {
  expect(configure({ model: 'openai/x' }).problems({ needsKeys: false })).toEqual([]);
});
