import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLES } from '@kith/brain';
import { jsonSchemaOf, providerAdapter } from '@kith/models';
import { temporaryFolder } from '@kith/testkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Relay } from './relay.ts';
import { MODEL, SERVERS, startLlamaServer } from './servers.ts';

describe.each(SERVERS)('$name', ({ preset, start }) => {
  let server, relay;
  beforeAll(async () => {
    server = await start();
    relay = new Relay(server.origin);
    await relay.server.start();
  });
  afterAll(() => Promise.all([relay?.server.stop(), server?.stop()]));

  test.each(SAMPLES)('takes the schema $task.name at the first try, and holds the model to it', async ({ task }) => {
    const { name } = task;
    const schema = jsonSchemaOf(task.schema);
    const adapter = providerAdapter({ provider: preset, model: MODEL, baseUrl: relay.url, timeoutSeconds: 600 });
    const before = relay.exchanges.length;
    // The prompt names no field, so only a grammar can make the model write the first one.
    await adapter
      .generateObject({ name, schema, messages: [{ role: 'user', content: 'Hello!' }], maxTokens: 24, temperature: 0 })
      .catch((error) => expect(error.code).toBe('model_truncated'));
    const opening = new RegExp(`^\\s*\\{\\s*"${Object.keys(schema.properties)[0]}"`);
    expect(relay.exchanges.slice(before)).toEqual([{ name, status: 200, content: expect.stringMatching(opening) }]);
  });

  test('a wrong name for the model is named, or the one model answers', async () => {
    const adapter = providerAdapter({ provider: preset, model: 'absent', baseUrl: relay.url, timeoutSeconds: 600 });
    const code = await adapter
      .generateText({ messages: [{ role: 'user', content: 'Count to 100.' }], maxTokens: 1 })
      .catch((error) => error.code);
    expect(code).toBe(preset === 'ollama' ? 'model_not_found' : 'model_truncated');
  });
});

const NO_SYSTEM_ROLE = `{% for message in messages %}{% if message.role == 'system' %}{{ raise_exception('System role not supported') }}{% endif %}<|im_start|>{{ message.role }}
{{ message.content }}<|im_end|>
{% endfor %}<|im_start|>assistant
`;

test("llama-server's own errors teach Kith its context, and a template without a system role still answers", async () => {
  const folder = temporaryFolder('template');
  writeFileSync(join(folder, 'template.jinja'), NO_SYSTEM_ROLE);
  const server = await startLlamaServer('--ctx-size', '1024', '--chat-template-file', join(folder, 'template.jinja'));
  onTestFinished(() => server.stop().then(() => rmSync(folder, { recursive: true })));
  const adapter = providerAdapter({ model: MODEL, baseUrl: `${server.origin}/v1`, timeoutSeconds: 600 });
  const ask = (content) =>
    adapter.generateObject({
      name: 'check',
      schema: { type: 'object', properties: { ok: { type: 'boolean' } }, required: ['ok'] },
      messages: [
        { role: 'system', content: 'Answer in JSON.' },
        { role: 'user', content },
      ],
      maxTokens: 100,
    });

  expect(JSON.parse((await ask('Are you there?')).output)).toMatchObject({ ok: expect.any(Boolean) });
  await expect(ask('word '.repeat(2000))).rejects.toMatchObject({ code: 'model_context_too_long' });
  expect(adapter.limits.contextTokens).toBe(1024);
});
