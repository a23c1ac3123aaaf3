import { imitateProvider, Raw, RIGHT_KEY, recordingServer } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';

const messages = ['system', 'user', 'assistant', 'user', 'assistant', 'user'].map((role) => ({ role, content: role }));
const request = { name: 'check', schema: { type: 'object', properties: {} }, messages, maxTokens: 50 };
const adapterAt = (baseUrl) => providerAdapter({ provider: 'anthropic', model: 'good', apiKey: RIGHT_KEY, baseUrl });

async function serve(answer) {
  const { server, requests } = await recordingServer(({ json }) => answer(json));
  onTestFinished(() => server.stop());
  return { adapter: adapterAt(server.origin), requests };
}

const message = (stop_reason, content = [{ type: 'text', text: '{}' }]) => new Raw(200, { content, stop_reason });

test.each(['', '/', '/v1', '/v1/'])('a base URL that ends in %j leads to the Messages API', async (ending) => {
  const { server, requests } = await imitateProvider('anthropic');
  onTestFinished(() => server.stop());
  await adapterAt(`${server.origin}${ending}?team=a`).generateText(request);
  expect(requests[0].path).toBe('/v1/messages?team=a');
});

test('the cache breakpoints end the system message and the stable history', async () => {
  const { adapter, requests } = await serve(() => message('end_turn'));
  await adapter.generateObject(request);
  const { system, messages: sent } = requests[0].json;
  expect(system).toEqual([{ type: 'text', text: 'system', cache_control: { type: 'ephemeral' } }]);
  expect(sent.map(({ content }) => 'cache_control' in content[0])).toEqual([false, false, false, true, false]);
});

test.each([
  ['max_tokens', 'model_truncated'],
  ['model_context_window_exceeded', 'model_truncated'],
  ['refusal', 'model_refused'],
  ['schema_enforcement_failed', 'model_invalid_output'],
])('the stop reason %s is %s', async (reason, code) => {
  const { adapter } = await serve(() => message(reason));
  await expect(adapter.generateObject(request)).rejects.toMatchObject({ code });
});

test('a model that thought up to the limit gets more room', async () => {
  const { adapter, requests } = await serve(({ max_tokens }) =>
    max_tokens < 5000 ? message('max_tokens', [{ type: 'thinking', thinking: '' }]) : message('end_turn'),
  );
  await expect(adapter.generateText(request)).rejects.toMatchObject({ code: 'model_truncated' });
  await adapter.generateText(request);
  expect(requests.map(({ json }) => json.max_tokens)).toEqual([3122, 6294]);
});

test('a model without structured outputs gets the schema in its prompt, and keeps its effort', async () => {
  const { adapter, requests } = await serve(({ output_config }) =>
    output_config.format
      ? new Raw(400, { error: { message: 'This model does not support output format.' } })
      : message('end_turn'),
  );
  for (let call = 0; call < 2; call++) await adapter.generateObject({ ...request, reasoningEffort: 'minimal' });
  expect(requests).toHaveLength(3);
  expect(requests[2].json).toMatchObject({
    output_config: { effort: 'low' },
    system: [{ text: expect.stringContaining('"properties"') }],
  });
});

test('a schema that the SDK cannot put in a format goes in the prompt', async () => {
  const { adapter, requests } = await serve(() => message('end_turn'));
  await adapter.generateObject({ ...request, schema: { type: 'object', properties: { anything: {} } } });
  expect(requests.map(({ json }) => json.system[0].text)).toEqual([expect.stringContaining('anything')]);
});
