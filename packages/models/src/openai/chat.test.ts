import { completion, Raw, recordingServer } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';

async function serve(answer, options = {}) {
  const { server, requests } = await recordingServer(({ json }) => answer(json));
  onTestFinished(() => server.stop());
  return { adapter: providerAdapter({ model: 'm', baseUrl: server.origin, ...options }), requests };
}

const OK = new Raw(200, completion('Green.'));
const refusal = (message) => new Raw(400, { error: { message } });
const messages = ['system', 'user', 'assistant', 'user', 'assistant', 'user'].map((role) => ({
  role,
  content: 'text',
}));
const request = { messages, maxTokens: 50 };

test.each([
  ['openrouter', 'anthropic/claude', 'cache_control', [0, 4]],
  ['openrouter', 'google/gemini-flash', 'cache_control', [0, 4]],
  ['openai', 'gpt-5.6', 'prompt_cache_breakpoint', [0]],
  ['openrouter', 'deepseek/chat', '', []],
  ['openai', 'gpt-4.1', '', []],
  ['compatible', 'anthropic/claude', '', []],
])('%s/%s gets the cache breakpoints that it needs', async (provider, model, field, indexes) => {
  const { adapter, requests } = await serve(() => OK, { provider, model });
  await adapter.generateText(request);
  const marked = [{ type: 'text', text: 'text', [field]: expect.any(Object) }];
  expect(requests[0].json.messages).toEqual(
    messages.map((message, index) => (indexes.includes(index) ? { ...message, content: marked } : message)),
  );
});

test.each([
  ['max_tokens', {}],
  ['max_completion_tokens', { provider: 'openai' }],
  ['chat_template_kwargs', {}],
  ['prompt_cache_breakpoint', { provider: 'openai', model: 'gpt-6' }],
])('a server that refuses %s is sent it once', async (field, options) => {
  const { adapter, requests } = await serve(
    (body) => (JSON.stringify(body).includes(field) ? refusal(`Unsupported parameter: '${field}'`) : OK),
    options,
  );
  for (let call = 0; call < 2; call++) await adapter.generateText({ ...request, reasoningEffort: 'none' });
  expect(requests.map(({ body }) => body.includes(field))).toEqual([true, false, false]);
  expect(requests[2].json.reasoning_effort).toBe('none');
});

test('a server that refuses both names of the limit is asked twice', async () => {
  const { adapter, requests } = await serve(() => refusal('Neither max_tokens nor max_completion_tokens is allowed'));
  await expect(adapter.generateText(request)).rejects.toMatchObject({ code: 'model_bad_request' });
  expect(requests).toHaveLength(2);
});

test.each([
  ['insufficient_system_resource', 'model_unavailable'],
  ['content_filter: PROHIBITED_CONTENT', 'model_refused'],
])('an answer that ends in %s is %s', async (finish_reason, code) => {
  const { adapter } = await serve(() => new Raw(200, completion('Gre', { finish_reason })));
  await expect(adapter.generateText(request)).rejects.toMatchObject({ code });
});
