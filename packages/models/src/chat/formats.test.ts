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

const OK = new Raw(200, completion('{"ok":true}'));
const refusal = (status, message) => new Raw(status, { error: { code: status, message } });
const ask = (adapter, name = 'check') =>
  askStructured(
    adapter,
    { name, schema: z.object({ ok: z.boolean() }), messages: [{ role: 'user', content: 'hi' }], maxTokens: 50 },
    () => {},
  );
const formatsOf = (requests) => requests.map(({ json }) => json.response_format?.type ?? 'prompt');

test('one stray 400 costs neither the answer nor strict schemas', async () => {
  const answers = [refusal(400, 'We could not parse the body of your request.')];
  const { adapter, requests } = await serve(() => answers.pop() ?? OK, { model: 'json-schema-tuned' });
  await ask(adapter);
  await ask(adapter);
  expect(formatsOf(requests)).toEqual(['json_schema', 'json_object', 'json_schema']);
});

test.each([
  [400, "'response_format' of type 'json_schema' is not supported with this model."],
  [422, 'This model does not support structured outputs'],
  [500, 'Unsupported response_format'],
])('a %i that says "%s" is remembered for every schema', async (status, words) => {
  const { adapter, requests } = await serve((body) => (body.response_format ? refusal(status, words) : OK));
  await ask(adapter);
  await ask(adapter, 'other');
  expect(formatsOf(requests)).toEqual(['json_schema', 'json_object', 'prompt', 'prompt']);
});

test('a refusal of one schema leaves the others strict', async () => {
  const { adapter, requests } = await serve((body) =>
    body.response_format.json_schema?.name === 'odd' ? refusal(400, "Invalid schema for response_format 'odd'") : OK,
  );
  for (const name of ['odd', 'odd', 'plain']) await ask(adapter, name);
  expect(formatsOf(requests)).toEqual(['json_schema', 'json_object', 'json_object', 'json_schema']);
});

test('a 500 that does not name the format is an outage at once', async () => {
  const { adapter, requests } = await serve(() => refusal(500, 'Out of memory'));
  await expect(ask(adapter)).rejects.toMatchObject({ code: 'model_unavailable' });
  expect(requests).toHaveLength(1);
});

test.each([
  'Failed to parse input at pos 12: {"ok": "my grammar is bad and my credit balance is low',
  'The model produced output that does not match the expected peg-native format',
])('"%s" from llama-server is an unusable answer, so the same is asked once more', async (words) => {
  const { adapter, requests } = await serve(() => refusal(500, words));
  await expect(ask(adapter)).rejects.toMatchObject({ code: 'model_invalid_output', retryable: false });
  expect(formatsOf(requests)).toEqual(['json_schema', 'json_schema']);
  expect(requests[1].body).toBe(requests[0].body);
});

test.each([
  ['{"ok":true}', false],
  ['```json\n{"ok":true}\n```', false],
  ['Sure! {"ok":true}', true],
])('after the answer %j, the schema is in the prompt: %s', async (content, described) => {
  const { adapter, requests } = await serve(() => new Raw(200, completion(content)));
  await ask(adapter);
  await ask(adapter);
  expect(requests.map(({ json }) => JSON.stringify(json.messages).includes('boolean'))).toEqual([false, described]);
});
