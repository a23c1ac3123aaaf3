import { Config, PRESETS } from '@kith/contracts';
import { DIALECTS, imitateProvider, RIGHT_KEY, TINY_PNG } from '@kith/testkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { providerAdapter } from './adapter.ts';
import { listModels } from './list.ts';
import { providersOf } from './providers.ts';
import { askStructured } from './structured/ask.ts';

const request = { messages: [{ role: 'user', content: 'The colour of grass?' }], maxTokens: 50 };
const question = {
  ...request,
  name: 'grass',
  schema: z.object({ colour: z.string().max(20), shade: z.string().nullable().catch(null) }),
};

describe.each(PRESETS)('%s', (provider) => {
  const dialect = DIALECTS[provider];
  let imitation;
  beforeAll(async () => {
    imitation = await imitateProvider(provider);
  });
  afterAll(() => imitation.server.stop());

  const adapter = (model, apiKey = RIGHT_KEY) =>
    providerAdapter({ provider, model, apiKey, baseUrl: imitation.url }, 'THE_KEY');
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
        usage: { inputTokens: 100, outputTokens: 20, ...dialect.cached },
      });
    expect(await requestsOf(check)).toBe(1);
  });

  test('a picture goes with the question, inside the request', async () => {
    const picture = { bytes: Buffer.from(TINY_PNG, 'base64'), mediaType: 'image/png' };
    expect(await adapter('good').describePicture({ ...request, picture })).toMatchObject({ text: 'Green.' });
    expect(imitation.requests.at(-1).json.messages[0].content).toEqual([
      provider === 'anthropic'
        ? { type: 'image', source: { type: 'base64', media_type: 'image/png', data: TINY_PNG } }
        : { type: 'image_url', image_url: { url: `data:image/png;base64,${TINY_PNG}` } },
      { type: 'text', text: 'The colour of grass?' },
    ]);
  });

  test('structured output is valid, and the way to get it is remembered', async () => {
    const model = adapter('good');
    const check = async () =>
      expect(await askStructured(model, question, () => {})).toEqual({ colour: 'green', shade: null });
    expect(await requestsOf(check)).toBe(provider === 'compatible' ? 2 : 1);
    expect(await requestsOf(check)).toBe(1);
  });

  test('a busy server is worth waiting for, and is not retried on the spot', async () => {
    const retryAfterMs = dialect.busyForMs ?? null;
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
      const error = await failure('good', 'stale-key-abcd9876');
      expect(error).toMatchObject({
        code: 'model_auth',
        retryable: false,
        message: expect.stringContaining('Set THE_KEY'),
      });
      expect(error.message).not.toMatch(/stale|9876/);
    });
  }

  if (dialect.broke) {
    test('an account that has run out fails at once', async () => {
      expect(await failure('broke')).toMatchObject({ code: 'model_quota', retryable: false });
    });
  }

  test('its models are listed by the names that a call takes', async () => {
    const config = Config.parse({ providers: { own: { preset: provider, url: imitation.url, key: RIGHT_KEY } } });
    expect(await listModels(providersOf(config, {}).get('own'))).toEqual(['good']);
  });

  test("no variable of an SDK's reaches the server or the console, and nothing describes this machine", async () => {
    const names = ['API_KEY', 'ADMIN_KEY', 'AUTH_TOKEN', 'ORG_ID', 'PROJECT_ID', 'PROFILE'];
    for (const sdk of ['OPENAI', 'ANTHROPIC']) {
      for (const name of names) vi.stubEnv(`${sdk}_${name}`, 'leaked');
      vi.stubEnv(`${sdk}_CUSTOM_HEADERS`, 'X-Secret: leaked\nAccept: leaked');
      vi.stubEnv(`${sdk}_LOG`, 'debug');
    }
    const printed = ['debug', 'info', 'warn', 'error'].map((level) => vi.spyOn(console, level));
    onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
    expect(await requestsOf(() => failure('good', ''))).toBe(1);
    expect(JSON.stringify(imitation.requests.at(-1).headers)).not.toMatch(/leaked|authorization|stainless/);
    expect(printed.flatMap(({ mock }) => mock.calls)).toEqual([]);
    expect(process.env.OPENAI_API_KEY).toBe('leaked');
  });

  test.each([
    ['none', { anthropic: { thinking: { type: 'disabled' } }, deepseek: { thinking: { type: 'disabled' } } }],
    [
      'low',
      {
        anthropic: { output_config: { effort: 'low' } },
        deepseek: { thinking: { type: 'enabled' }, reasoning_effort: 'low' },
      },
    ],
  ])('sampling with the effort %s goes in the fields of its API', async (effort, fields) => {
    const ignored = [];
    const tuned = {
      ...request,
      temperature: 0,
      topP: 0.9,
      reasoningEffort: effort,
      onIgnored: (name) => ignored.push(name),
    };
    expect(await requestsOf(() => adapter('good').generateText(tuned))).toBe(1);
    const { json } = imitation.requests.at(-1);
    expect(json).toMatchObject(
      { ...fields, openrouter: { reasoning: { effort } } }[provider] ?? { reasoning_effort: effort },
    );
    expect([json.temperature, json.top_p, ignored]).toEqual(
      provider === 'anthropic' ? [undefined, undefined, ['temperature', 'topP']] : [0, 0.9, []],
    );
  });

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
