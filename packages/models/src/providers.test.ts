import { Config } from '@kith/contracts';
import { imitateProvider, RIGHT_KEY } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { listModels } from './list.ts';
import { providersOf } from './providers.ts';
import { configureModels } from './routing.ts';

const AMBIENT = {
  GEMINI_API_KEY: 'ambient',
  DEEPSEEK_API_KEY: 'ambient',
  AZURE_OPENAI_API_KEY: 'ambient',
  AZURE_OPENAI_ENDPOINT: 'https://ambient.test',
};
const providerOf = (name, own, env = AMBIENT) =>
  providersOf(Config.parse({ providers: own && { [name]: own } }), env).get(name);

test.each(['gemini', 'deepseek', 'azure'])(
  "a config's own provider named %s is not touched by the preset's variables",
  (name) => {
    const url = 'https://own.test/v1';
    expect(providerOf(name, { url, key: 'own' })).toMatchObject({ preset: 'compatible', url, key: 'own' });
    expect(providerOf(name, { url })).toMatchObject({ url, key: undefined, lacksKey: false });
    expect(providerOf(name, { url, key: 'own', preset: 'openai' })).toMatchObject({ url, key: 'own' });
    expect(providerOf(name, { concurrency: 2 })).toMatchObject({ preset: name, key: 'ambient' });
    expect(providerOf(name, { url, preset: name })).toMatchObject({ preset: name, key: 'ambient' });
  },
);

test.each(['', '/', '/openai', '/openai/v1/'])("Azure's endpoint may end in %j", async (ending) => {
  const { server } = await imitateProvider('azure');
  onTestFinished(() => server.stop());
  const env = { AZURE_OPENAI_ENDPOINT: `${server.origin}${ending}`, AZURE_OPENAI_API_KEY: RIGHT_KEY };
  expect(await listModels(providerOf('azure', undefined, env))).toEqual(['good']);
  const [{ adapter }] = configureModels(Config.parse({ model: 'azure/good' }), env).chain('conversation');
  expect((await adapter.embed({ texts: ['a'] })).vectors).toHaveLength(1);
});

test.each([
  [{}, 'Set AZURE_OPENAI_ENDPOINT'],
  [{ AZURE_OPENAI_ENDPOINT: 'mine.test:443' }, 'Set AZURE_OPENAI_ENDPOINT'],
  [{ AZURE_OPENAI_ENDPOINT: 'https://mine.test' }, 'Set AZURE_OPENAI_API_KEY'],
])('Azure with %j names what is missing', (env, words) => {
  expect(
    configureModels(Config.parse({ model: 'azure/x' }), env)
      .problems({ needsKeys: true })
      .join(),
  ).toContain(words);
});

test('a list of models with a wrong key names the variable', async () => {
  const { server, url } = await imitateProvider('openai');
  onTestFinished(() => server.stop());
  const provider = providerOf('openai', undefined, { OPENAI_BASE_URL: url, OPENAI_API_KEY: 'wrong' });
  await expect(listModels(provider)).rejects.toThrow('Set OPENAI_API_KEY to a key that may list models');
});
