import { completion, Raw, recordingServer } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';

async function serve(answer, options = {}) {
  const { server, requests } = await recordingServer(({ json }) => answer(json));
  onTestFinished(() => server.stop());
  return { adapter: providerAdapter({ model: 'm', baseUrl: server.origin, ...options }), requests };
}

const OK = new Raw(200, completion('{}'));
const refusal = (status, message) => new Raw(status, { error: { message } });
const messages = [
  { role: 'system', content: 'Rules.' },
  { role: 'user', content: 'one' },
  { role: 'assistant', content: 'two' },
  { role: 'user', content: 'three' },
];
const request = { name: 'check', schema: { type: 'object' }, messages, maxTokens: 50 };

test.each([
  [500, 'System role not supported'],
  [
    400,
    `Unable to generate parser for this template.${' trace'.repeat(100)} Jinja Exception: System role not supported`,
  ],
  [500, 'Conversation roles must alternate user/assistant/user/assistant/...'],
  [400, 'Only user and assistant roles are supported!'],
  [400, 'Developer instruction is not enabled for models/gemma'],
  [400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."],
])('after a %i that refuses a system message, the rules open the first turn (%#)', async (status, words) => {
  const { adapter, requests } = await serve((body) =>
    body.messages[0].role === 'system' ? refusal(status, words) : OK,
  );
  await Promise.all([adapter.generateObject(request), adapter.generateObject(request)]);
  requests.length = 0;
  await adapter.generateObject(request);
  expect(requests.map(({ json }) => [json.messages, json.response_format.type])).toEqual([
    [[{ role: 'user', content: 'Rules.\n\none' }, ...messages.slice(2)], 'json_schema'],
  ]);
});

test('a template that refuses the mended prompt too is not asked for ever', async () => {
  const { adapter, requests } = await serve(() => refusal(500, 'Conversation roles must alternate'));
  await expect(adapter.generateText(request)).rejects.toThrow('roles must alternate');
  expect(requests).toHaveLength(2);
});

test.each([
  ['temperature', 'temperature', "Unsupported value: 'temperature' does not support 0.3 with this model."],
  ['topP', 'top_p', '`temperature` and `top_p` cannot both be specified for this model.'],
  ['reasoningEffort', 'reasoning_effort', '"m" does not support thinking'],
  ['reasoningEffort', 'reasoning_effort', 'Model m does not support parameter reasoningEffort.'],
])('a refused %s is left out from then on, and told once', async (setting, field, words) => {
  const { adapter, requests } = await serve((body) => (field in body ? refusal(400, words) : OK));
  const told = [];
  const tuned = {
    ...request,
    temperature: 0.3,
    topP: 0.5,
    reasoningEffort: 'low',
    onIgnored: (name) => told.push(name),
  };
  await adapter.generateObject(tuned);
  await adapter.generateObject(tuned);
  const sent = requests.map(({ json }) => ['temperature', 'top_p', 'reasoning_effort'].filter((name) => name in json));
  expect([sent.map(({ length }) => length), told]).toEqual([[3, 2, 2], [setting]]);
  expect(requests[2].json.response_format.type).toBe('json_schema');
});

test('a refusal of one value leaves the setting to other values', async () => {
  const { adapter, requests } = await serve(
    (body) => (body.reasoning_effort === 'none' ? refusal(400, "'reasoning_effort' does not support 'none'") : OK),
    { provider: 'openai' },
  );
  for (const reasoningEffort of ['none', 'high']) await adapter.generateText({ ...request, reasoningEffort });
  expect(requests.map(({ json }) => json.reasoning_effort)).toEqual(['none', undefined, 'high']);
});
