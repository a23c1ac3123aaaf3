import dns from 'node:dns';
import { Config } from '@kith/contracts';
import { imitateProvider, RIGHT_KEY, startProxy } from '@kith/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { providerAdapter } from '../adapter.ts';
import { configureModels } from '../routing.ts';
import { mayUseProxy, proxySettingsOf } from './proxy.ts';

const request = { messages: [{ role: 'user', content: 'hi' }], maxTokens: 50 };

/** A provider and a proxy in front of it. Every host name leads to loopback, so no test asks a real resolver. */
async function start(preset = 'openai') {
  const { server, requests } = await imitateProvider(preset);
  const proxy = await startProxy(server.port);
  vi.spyOn(dns, 'lookup').mockImplementation((_, { all }, done) =>
    all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4),
  );
  onTestFinished(async () => {
    vi.restoreAllMocks().unstubAllEnvs();
    await Promise.all([proxy.stop(), server.stop()]);
  });
  function call(origin, env) {
    const providers = { own: { preset, url: `${origin}:${server.port}/v1`, key: RIGHT_KEY } };
    const [{ adapter }] = configureModels(Config.parse({ model: 'own/good', providers }), env).chain('conversation');
    return adapter.generateText(request);
  }
  return { proxy, requests, call, port: server.port };
}

test.each(['openai', 'anthropic'])('a call to %s goes through HTTP_PROXY, with its credentials', async (preset) => {
  const { proxy, call } = await start(preset);
  const HTTP_PROXY = proxy.url.replace('//', '//me:pass@');
  expect((await call('http://models.test', { HTTP_PROXY })).text).toBe('Green.');
  expect(proxy.seen).toEqual([
    {
      method: 'POST',
      target: expect.stringMatching(/^http:\/\/models\.test/),
      authorization: `Basic ${btoa('me:pass')}`,
    },
  ]);
});

test('HTTPS goes through a tunnel, and a refused one names the variables', async () => {
  const { proxy, call, port } = await start();
  await expect(call('https://models.test', { https_proxy: proxy.url.replace('http://', '') })).rejects.toThrow(
    /403.*HTTPS_PROXY/,
  );
  expect(proxy.seen).toEqual([{ method: 'CONNECT', target: `models.test:${port}` }]);
});

test.each([
  ['http://gpu.models.test', 'example.test, .models.test'],
  ['http://127.0.0.1', ''],
  ['http://localhost', 'example.test'],
])('%s is reached directly with NO_PROXY=%j', async (origin, NO_PROXY) => {
  const { proxy, call } = await start();
  expect((await call(origin, { HTTP_PROXY: proxy.url, NO_PROXY })).text).toBe('Green.');
  expect(proxy.seen).toEqual([]);
});

test("the library's adapters follow the process's variables", async () => {
  const { proxy, port } = await start('ollama');
  vi.stubEnv('http_proxy', proxy.url).stubEnv('no_proxy', 'example.test');
  await providerAdapter({ model: 'good', baseUrl: `http://models.test:${port}/v1` }).generateText(request);
  expect(proxy.seen).toHaveLength(1);
});

test('a proxy that is no URL is named, without its password', async () => {
  const { call } = await start();
  const error = await call('http://models.test', { HTTP_PROXY: 'http://me:hunter2@:bad' }).catch((error) => error);
  expect(error).toMatchObject({ retryable: false, message: expect.stringContaining('must be URLs') });
  expect(JSON.stringify([error, error.stack])).not.toContain('hunter2');
});

test('every spelling of loopback stays off the proxy, and no other host does', () => {
  const settings = proxySettingsOf({ HTTP_PROXY: 'proxy.test:3128' });
  const hosts = [
    '127.8.0.1',
    '[::1]',
    '[::ffff:127.0.0.1]',
    '0.0.0.0',
    'LOCALHOST',
    'a.localhost',
    'localhost.test',
    '127.0.0.1.test',
  ];
  expect(hosts.filter((host) => mayUseProxy(`http://${host}:1`, settings))).toEqual([
    'localhost.test',
    '127.0.0.1.test',
  ]);
});
