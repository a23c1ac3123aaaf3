import { PRESETS } from '@kith/contracts';
import { DIALECTS, imitateProvider, LocalServer, NEVER, Raw, RIGHT_KEY } from '@kith/testkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { askStructured } from '../structured/ask.ts';
import { compatibleAdapter } from './adapter.ts';

const request = { messages: [{ role: 'user', content: 'The colour of grass?' }], maxTokens: 50 };
const question = {
  ...request,
  name: 'grass',
  schema: z.object({ colour: z.string(), shade: z.string().nullable().catch(null) }),
};

describe.each(PRESETS)('%s', (provider) => {
  const dialect = DIALECTS[provider];
  let imitation;
  beforeAll(async () => {
    imitation = await imitateProvider(provider);
  });
  afterAll(() => imitation.server.stop());

  const adapter = (model, apiKey = RIGHT_KEY) =>
    compatibleAdapter({ provider, model, apiKey, baseUrl: `${imitation.server.origin}/v1` }, 'THE_KEY');
  const failure = (...args) =>
    adapter(...args)
      .generateText(request)
      .catch((error) => error);
  async function requestsOf(work) {
    const before = imitation.requests.length;
    await work();
    return imitation.requests.length - before;
  }

  test('text comes with its usage and without reasoning, in one request', async () => {
    const check = async () =>
      expect(await adapter('good').generateText(request)).toMatchObject({
        text: 'Green.',
        usage: { inputTokens: 100, outputTokens: 20 },
      });
    expect(await requestsOf(check)).toBe(1);
  });

  test('structured output is valid, and the way to get it is remembered', async () => {
    const model = adapter('good');
    const check = async () =>
      expect(await askStructured(model, question, () => {})).toEqual({ colour: 'green', shade: null });
    expect(await requestsOf(check)).toBe(provider === 'compatible' ? 2 : 1);
    expect(await requestsOf(check)).toBe(1);
  });

  test('a busy server is worth waiting for, and is not retried on the spot', async () => {
    const retryAfterMs = dialect.busy.headers['retry-after'] ? 7000 : null;
    expect(
      await requestsOf(async () => expect(await failure('busy')).toMatchObject({ retryable: true, retryAfterMs })),
    ).toBe(1);
  });

  test('a wrong model name fails with the fix', async () => {
    expect(await failure('missing')).toMatchObject({
      code: 'model_not_found',
      retryable: false,
      message: expect.stringContaining('KITH_MODEL'),
    });
  });

  if (dialect.badKey('')) {
    test('a wrong key fails with the fix, and with no part of the key', async () => {
      const error = await failure('good', 'wrong-key-abcd9876');
      expect(error).toMatchObject({
        code: 'model_auth',
        retryable: false,
        message: expect.stringContaining('Set THE_KEY'),
      });
      expect(error.message).not.toMatch(/wrong|9876/);
    });
  }

  if (dialect.tooLong) {
    test('a prompt that is too long is named', async () => {
      expect((await failure('small')).code).toBe('model_context_too_long');
    });
  }

  if (dialect.offers.includes('embeddings')) {
    test('embeddings come in the order of their texts', async () => {
      expect((await adapter('good').embed({ texts: ['a', 'bcd'] })).vectors).toEqual([
        [1, 0.5],
        [3, 0.5],
      ]);
    });
  }

  if (dialect.offers.includes('images')) {
    test('an image comes as bytes', async () => {
      const image = await adapter(['openai', 'azure'].includes(provider) ? 'gpt-image-1' : 'good').generateImage({
        prompt: 'grass',
      });
      expect(image).toMatchObject({ mediaType: 'image/png', usage: { images: 1 } });
    });
  }
});

test('an OpenAI model behind a plain URL teaches the adapter its name for the token limit', async () => {
  const { server, requests } = await imitateProvider('openai');
  onTestFinished(() => server.stop());
  const adapter = compatibleAdapter({ model: 'good', apiKey: RIGHT_KEY, baseUrl: server.origin });
  await adapter.generateText(request);
  await adapter.generateText(request);
  expect(requests.map(({ json }) => 'max_tokens' in json)).toEqual([true, false, false]);
});

test("OpenAI's variables never reach another server", async () => {
  for (const name of ['OPENAI_API_KEY', 'OPENAI_ADMIN_KEY', 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID'])
    vi.stubEnv(name, 'leaked');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Secret: leaked');
  const { server, requests } = await imitateProvider('ollama');
  onTestFinished(() => server.stop().then(vi.unstubAllEnvs));
  await compatibleAdapter({ model: 'good', baseUrl: server.origin }).generateText(request);
  expect(JSON.stringify(requests[0].headers)).not.toMatch(/leaked|authorization/);
});

test('a body that never ends is a timeout, and a closed port is an outage', async () => {
  const server = await new LocalServer((_, response) => {
    response.writeHead(200, { 'content-type': 'application/json' }).write('{"choices":');
    return NEVER;
  }).start();
  const adapter = compatibleAdapter({ model: 'good', baseUrl: server.origin, timeoutSeconds: 0.5 });
  await expect(adapter.generateText(request)).rejects.toMatchObject({ code: 'model_timeout', retryable: true });
  await server.stop();
  await expect(adapter.generateText(request)).rejects.toMatchObject({ code: 'model_unavailable', retryable: true });
});

test('a redirect is named and not followed, and the base URL may end in a slash or carry a query', async () => {
  const paths = [];
  const server = await new LocalServer(({ path }) => {
    paths.push(path);
    return new Raw(308, '', { location: '/elsewhere' });
  }).start();
  onTestFinished(() => server.stop());
  const adapter = compatibleAdapter({ model: 'good', baseUrl: `${server.origin}/v1/?api-version=1` });
  await expect(adapter.generateText(request)).rejects.toMatchObject({
    retryable: false,
    message: expect.stringContaining('redirect'),
  });
  expect(paths).toEqual(['/v1/chat/completions?api-version=1']);
});
