import { completion, Raw, recordingServer } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { providerAdapter } from '../adapter.ts';
import { askStructured } from '../structured/ask.ts';

async function serve(answer, options = {}) {
  const { server, requests } = await recordingServer(({ json }) => answer(json));
  onTestFinished(() => server.stop());
  return { adapter: providerAdapter({ model: 'm', baseUrl: server.origin, ...options }), requests };
}

const ANSWER = '{"ok":true}';
const ask = (adapter, more = {}) =>
  askStructured(
    adapter,
    {
      name: 'check',
      schema: z.object({ ok: z.boolean() }),
      messages: [{ role: 'user', content: 'hi' }],
      maxTokens: 1024,
      ...more,
    },
    () => {},
  );
const promptOf = (characters) => ({ messages: [{ role: 'user', content: 'x'.repeat(characters) }] });
const limitsOf = (requests) => requests.splice(0).map(({ json }) => json.max_tokens);

function written(message, tokens, finish_reason, usage = {}) {
  const counts = { prompt_tokens: 100, completion_tokens: tokens, ...usage };
  return new Raw(200, { ...completion(null, { message, finish_reason }), usage: counts });
}

/** A model that reasons for so many tokens, shown as `show` has it, and then answers if the limit lets it. */
const thinker =
  (tokens, show) =>
  ({ max_tokens: limit }) => {
    const done = limit > tokens;
    const { usage, ...message } = show('hmm '.repeat(Math.min(tokens, limit)), done ? ANSWER : '');
    return written(message, Math.min(tokens + 5, limit), done ? 'stop' : 'length', usage);
  };
const inField = (reasoning, content) => ({ content, reasoning });

test.each([
  ['in `reasoning`', inField],
  ['in `reasoning_content`', (reasoning_content, content) => ({ content, reasoning_content })],
  ['between tags', (thought, content) => ({ content: `<think>${thought}${content && `</think>${content}`}` })],
  [
    'after a tag that its template opened',
    (thought, content) => ({ content: `${thought}${content && `</think>${content}`}` }),
  ],
  ['unseen', (_, content) => ({ content })],
  ['counted only', (_, content) => ({ content, usage: { completion_tokens_details: { reasoning_tokens: 1 } } })],
])('a model that reasons %s is cut off once, and has room from then on', async (_, show) => {
  const { adapter, requests } = await serve(thinker(2000, show));
  expect(await ask(adapter)).toEqual({ ok: true });
  expect(limitsOf(requests)).toHaveLength(2);
  await ask(adapter, { maxTokens: 256 });
  expect(limitsOf(requests)).toHaveLength(1);
});

test('the room grows for a model that thinks for longer, but not without end', async () => {
  const { adapter, requests } = await serve(thinker(1e6, inField));
  for (let call = 0; call < 4; call++) await expect(ask(adapter)).rejects.toThrow('lower reasoningEffort');
  expect(limitsOf(requests).slice(-2)).toEqual([1024 + 24_576, 3072 + 24_576]);
});

test.each(['', '<think>\n\n</think>\n\n'])(
  'a model that rambles after %j starts each call at the same limit',
  async (start) => {
    const { adapter, requests } = await serve(({ max_tokens }) =>
      written({ content: `${start}{"ok":${' '.repeat(max_tokens)}` }, max_tokens, 'length'),
    );
    for (let call = 0; call < 2; call++) await expect(ask(adapter)).rejects.toMatchObject({ code: 'model_truncated' });
    expect(limitsOf(requests)).toEqual([1024, 3072, 1024, 3072]);
  },
);

test("the operator's maxTokens holds in the retry too, and an effort brings room at once", async () => {
  const { adapter, requests } = await serve(({ max_tokens }) => written({ content: '{"ok' }, max_tokens, 'length'));
  await expect(ask(adapter, { sampling: { maxTokens: 200 } })).rejects.toThrow('Raise maxTokens');
  await expect(ask(adapter, { sampling: { maxTokens: 200, reasoningEffort: 'low' } })).rejects.toThrow();
  expect(limitsOf(requests)).toEqual([200, 200, 3272, 3272]);
});

test("no limit goes past Ollama's context, and the failure names that bound", async () => {
  const { adapter, requests } = await serve(thinker(5000, inField), { provider: 'ollama' });
  await expect(ask(adapter)).rejects.toThrow(/context of 4096 tokens.*contextTokens/);
  expect(limitsOf(requests)).toEqual([1024, 4096 - 100]);
});

test("where the estimate of a prompt left too little, the retry goes by the server's count", async () => {
  const { adapter, requests } = await serve(
    ({ max_tokens }) =>
      max_tokens < 900 ? written({ content: '{"ok' }, max_tokens, 'length') : written({ content: ANSWER }, 900, 'stop'),
    { provider: 'ollama' },
  );
  expect(await ask(adapter, { messages: [{ role: 'user', content: 'я'.repeat(3500) }] })).toEqual({ ok: true });
  expect(limitsOf(requests)).toEqual([592, 3072]);
});

const vllm =
  (promptTokens, words) =>
  ({ max_tokens }) =>
    promptTokens + max_tokens > 4096
      ? new Raw(400, { object: 'error', message: words, code: 400 })
      : written({ content: ANSWER }, 5, 'stop');
const STATED = "This model's maximum context length is 4096 tokens. However, you requested 4298 tokens.";

test('the limit fits contextTokens from the first call', async () => {
  const { adapter, requests } = await serve(vllm(202, STATED), { contextTokens: 4096 });
  await ask(adapter, { ...promptOf(800), maxTokens: 4096 });
  expect(limitsOf(requests)).toEqual([3863]);
});

test.each([
  STATED,
  "'max_tokens' or 'max_completion_tokens' is too large: 4096. This model's maximum context length is 4096 tokens and your request has 202 input tokens (4096 > 4096 - 202).",
  "You passed 202 input tokens and requested 4096 output tokens. However, the model's context length is only 4096 tokens.",
  'max_tokens=4096 cannot be greater than max_model_len=max_total_tokens=4096.',
  'request (4298 tokens) exceeds the available context size (4096 tokens), try increasing it',
  '`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 202 `inputs` tokens',
])('the context is learned from "%s"', async (words) => {
  const { adapter, requests } = await serve(vllm(202, words));
  for (let call = 0; call < 2; call++) await ask(adapter, { ...promptOf(800), maxTokens: 4096 });
  expect(limitsOf(requests)).toEqual([4096, 3863, 3863]);
});

test('a prompt that is larger than its estimate gets a lower limit, and one that cannot fit is too long', async () => {
  const dense = await serve(vllm(900, STATED));
  expect(await ask(dense.adapter, { ...promptOf(800), maxTokens: 4096 })).toEqual({ ok: true });
  const huge = await serve(vllm(5000, STATED));
  await expect(ask(huge.adapter, { maxTokens: 4096 })).rejects.toMatchObject({ code: 'model_context_too_long' });
  expect(huge.requests).toHaveLength(4);
});

test.each([
  'max_tokens is too large: 4096. This model supports at most 2048 completion tokens.',
  'max_tokens: 4096 > 2048, which is the maximum allowed number of output tokens',
  'Invalid max_tokens value, the valid range of max_tokens is [1, 2048]',
  '`max_tokens` must be less than or equal to `2048`, the maximum value for `max_tokens` is less than the `context_window` for this model',
])('the longest answer is learned from "%s"', async (message) => {
  const { adapter, requests } = await serve(
    ({ max_tokens }) =>
      max_tokens > 2048 ? new Raw(400, { error: { message } }) : written({ content: ANSWER }, 5, 'stop'),
    { provider: 'xai' },
  );
  for (let call = 0; call < 2; call++) await ask(adapter);
  expect(limitsOf(requests)).toEqual([4096, 2048, 2048]);
});
