import { getEventListeners } from 'node:events';
import { completion, LocalServer, latch, NEVER, Raw } from '@kith/testkit';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';

const request = { messages: [{ role: 'user', content: 'hi' }], maxTokens: 50 };

/** An answer that both APIs can read. */
const ANSWER = JSON.stringify({ ...completion('Green.'), content: [{ type: 'text', text: 'Green.' }] });

describe.each([
  ['compatible', 'chat/completions'],
  ['anthropic', 'messages'],
])('%s', (provider, route) => {
  async function serve(handle, { path = '', ...options } = {}) {
    const server = await new LocalServer(handle).start();
    onTestFinished(() => server.stop());
    return {
      server,
      adapter: providerAdapter({ provider, model: 'm', baseUrl: `${server.origin}${path}`, ...options }),
    };
  }

  test('a body that never ends is a timeout, and a closed port is an outage', async () => {
    const { server, adapter } = await serve(
      (_, response) => {
        response.writeHead(200, { 'content-type': 'application/json' }).write('{"choices":');
        return NEVER;
      },
      { timeoutSeconds: 0.5 },
    );
    await expect(adapter.generateText(request)).rejects.toMatchObject({ code: 'model_timeout', retryable: true });
    await server.stop();
    await expect(
      providerAdapter({ provider, model: 'm', baseUrl: server.origin }).generateText(request),
    ).rejects.toMatchObject({
      code: 'model_unavailable',
      message: expect.stringMatching(/ECONNRE|other side closed/),
    });
  });

  test("undici's own timeouts do not end a slow call", async () => {
    const usual = getGlobalDispatcher();
    setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
    onTestFinished(() => setGlobalDispatcher(usual));
    const silent = await serve(() => NEVER, { timeoutSeconds: 2.5 });
    const stalled = await serve((_, response) => void response.writeHead(200).write('{'), { timeoutSeconds: 2.5 });
    const errors = await Promise.all(
      [silent, stalled].map(({ adapter }) => adapter.generateText(request).catch((error) => error)),
    );
    expect(errors.map(({ code }) => code)).toEqual(['model_timeout', 'model_timeout']);
  });

  test('a redirect is named and not followed, and the base URL may end in a slash or carry a query', async () => {
    const paths = [];
    const redirect = ({ path }) => {
      paths.push(path);
      return new Raw(308, '', { location: '/elsewhere' });
    };
    const { adapter } = await serve(redirect, { path: '/v1/?api-version=1' });
    await expect(adapter.generateText(request)).rejects.toMatchObject({
      retryable: false,
      message: expect.stringContaining('redirect'),
    });
    expect(paths).toEqual([`/v1/${route}?api-version=1`]);
  });

  test("the caller's abort closes the request, and a finished call leaves no listener on its signal", async () => {
    const [arrived, closed] = [latch(), latch()];
    const answers = [new Raw(200, ANSWER)];
    const { adapter } = await serve((_, response) => {
      if (answers.length > 0) return answers.pop();
      response.on('close', closed.open);
      arrived.open();
      return NEVER;
    });
    const caller = new AbortController();
    const { signal } = caller;
    await adapter.generateText({ ...request, signal });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    const call = adapter.generateText({ ...request, signal });
    await arrived.opened;
    caller.abort(new Error('stopped'));
    await expect(call).rejects.toThrow('stopped');
    await closed.opened;
  });

  test("the operator's headers win over the key", async () => {
    const seen = [];
    const record = ({ headers }) => {
      seen.push(headers);
      return new Raw(200, ANSWER);
    };
    const { adapter } = await serve(record, { apiKey: 'key', headers: { Authorization: 'Basic abc', 'X-Team': 'a' } });
    await adapter.generateText(request);
    expect(seen).toMatchObject([
      { authorization: 'Basic abc', 'x-team': 'a', 'user-agent': expect.stringMatching(/^Kith/) },
    ]);
  });

  test.each([
    [new Raw(502, 'upstream is down'), 'upstream is down'],
    [new Raw(200, '<html>'), 'did not answer in JSON'],
    [new Raw(204), 'did not answer in JSON'],
  ])('an answer that is not JSON is named (%#)', async (answer, words) => {
    const { adapter } = await serve(() => answer);
    await expect(adapter.generateText(request)).rejects.toThrow(words);
  });
});
