import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Environment, kith, ready } from '@kith/fixtures/kith';
import { copyTemplate } from '@kith/fixtures/template';
import { providersOf } from '@kith/models';
import { loadSettings } from '@kith/runtime';
import { completion, freePort, type LocalKind, LocalModelServer, Raw, temporaryFolder } from '@kith/testkit';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';

// Every run has --server, or a hosted provider whose address is a local one, so none looks at the usual ports.
const KEY = 'hunter2hunter2';
let folder: string;

beforeEach(() => {
  folder = temporaryFolder('setup');
});
afterEach(() => rmSync(folder, { recursive: true }));

const put = (name: string, content: string | Buffer): void => writeFileSync(join(folder, name), content);
const file = (name: string): string => readFileSync(join(folder, name), 'utf8');

async function serve(kind: LocalKind, traits: Partial<LocalModelServer> = {}): Promise<LocalModelServer> {
  const local = Object.assign(new LocalModelServer(kind), traits);
  await local.server.start();
  onTestFinished(() => local.server.stop());
  return local;
}

async function run(args: string[], env: Environment = {}): Promise<{ code: number | string; output: string }> {
  const child = kith(['setup', ...args], folder, env);
  return { code: await child.exited, output: child.output };
}

const setup = ({ origin }: LocalModelServer, args: string[] = [], env: Environment = {}): ReturnType<typeof run> =>
  run(['--server', origin, ...args], env);

/** The model and provider that a start in the folder would use. */
function started(environment: Environment = {}): object {
  const { config, env, models } = loadSettings({ models: true }, environment, folder);
  const [model] = models.chain('conversation');
  return { id: model?.id, ...providersOf(config, env).get(model?.provider?.name ?? '') };
}

test.each(['ollama', 'lmstudio', 'llama.cpp', 'vllm'] as const)(
  'it recognises %s, and takes its context',
  async (kind) => {
    const local = await serve(kind, { contextTokens: 6144 });
    const { code, output } = await setup(local);
    expect(code, output).toBe(0);
    expect(output).toMatch(/Mina: yes, a grey one\nThe reply took \d/);
    expect(local.chats[0]).toMatchObject({ schema: 'reply', body: expect.stringContaining('Do you have a cat?') });
    expect(started()).toMatchObject({ id: `${kind}/chatty`, url: `${local.origin}/v1`, contextTokens: 6144 });
  },
);

test('a start in the same folder then calls that model', async () => {
  const local = await serve('ollama');
  await setup(local);
  expect(started()).toMatchObject({ concurrency: 1 });
  await copyTemplate(join(folder, '.kith'));
  const server = kith(['start', '--sample'], folder, { KITH_PORT: '0' });
  try {
    await ready(server);
    expect(server.output).toMatch(/Model +ollama\/chatty/);
    await expect.poll(() => local.chats.map(({ schema }) => schema)).toContain('profile');
  } finally {
    await server.end();
  }
});

test('--json prints the result alone on stdout', async () => {
  const local = await serve('ollama');
  const child = kith(['setup', '--json', '--server', `${local.origin}/v1/`], folder);
  let stdout = '';
  child.process.stdout?.on('data', (chunk) => (stdout += chunk));
  expect(await child.exited).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    model: 'ollama/chatty',
    server: { kind: 'ollama', url: local.origin },
    contextTokens: 8192,
    exchange: { reply: ['yes, a grey one'] },
  });
});

test.each(['ollama', 'lmstudio'] as const)('of several models on %s, it lists those that chat', async (kind) => {
  const local = await serve(kind, { models: ['one', 'vectors', 'two\u001b[2J'] });
  const { code, output } = await setup(local);
  expect(code).toBe(1);
  expect(output).toContain('  --model one\n  --model two\\u001b[2J');
  expect(output).not.toContain('vectors');
  expect([local.chats, readdirSync(folder)]).toEqual([[], []]);
});

test('of several servers, it lists them, unless the model or the provider decides', async () => {
  const [ollama, llama] = [await serve('ollama', { models: ['own:latest'] }), await serve('llama.cpp')];
  const both = ['--server', llama.origin, '--server', `127.0.0.1:${await freePort()}`];
  const { code, output } = await setup(ollama, both);
  expect(code).toBe(1);
  expect(output).toMatch(new RegExp(`--server ${ollama.origin} .*Ollama.*\n.*--server ${llama.origin} .*llama.cpp`));
  await setup(ollama, [...both, '--model', 'own']);
  expect(started()).toMatchObject({ id: 'ollama/own:latest' });
  await setup(ollama, [...both, '--provider', 'llama.cpp']);
  expect(started()).toMatchObject({ id: 'llama.cpp/chatty' });
});

test('a server that is down, an unknown provider and an address with a password are named', async () => {
  const closed = `127.0.0.1:${await freePort()}`;
  expect(await run(['--server', closed])).toEqual({
    code: 1,
    output: expect.stringContaining(`answers at http://${closed}`),
  });
  expect((await run(['--server', closed, '--provider', 'olama'])).output).toContain('one of: ollama, lmstudio');
  expect((await run(['--server', `http://u:${KEY}@${closed}`])).output).toMatch(/^kith: --server must be [^@]*$/);
});

test('only --pull downloads a model', async () => {
  const local = await serve('ollama', { models: [] });
  expect((await setup(local)).output).toContain('--model llama3.2 --pull');
  expect(await setup(local, ['--model', 'new', '--yes'])).toEqual({
    code: 1,
    output: expect.stringContaining('--pull'),
  });
  expect(local.arrivals.map(({ path }) => path)).not.toContain('/api/pull');
  expect((await setup(local, ['--model', 'new', '--pull'])).output).toContain('[#####     ] 1.00 of 2.00 GB');
  expect(started()).toMatchObject({ id: 'ollama/new:latest' });
});

test.each([
  [[{ error: 'no space left on device' }], 'could not pull new: no space left on device'],
  [[], 'the download ended early'],
])('a pull that goes on with %j fails', async (pullLines, said) => {
  const local = await serve('ollama', { pullLines });
  expect(await setup(local, ['--model', 'new', '--pull'])).toEqual({ code: 1, output: expect.stringContaining(said) });
  expect(readdirSync(folder)).toEqual([]);
});

test.each(['ollama', 'compatible'] as const)(
  'a model on %s that may be paid is called only with --yes',
  async (kind) => {
    const local = await serve(kind, { cloud: ['chatty'] });
    expect(await setup(local, ['--pull'])).toEqual({ code: 1, output: expect.stringContaining('Add --yes') });
    expect(local.chats).toEqual([]);
    expect((await setup(local, ['--yes'])).code).toBe(0);
  },
);

test("a hosted provider's key goes to a private .env, and to no output", async () => {
  const local = await serve('compatible', { key: KEY, models: ['gpt-x', 'text-embedding-3', 'gpt-y'] });
  const env = { OPENAI_BASE_URL: `${local.origin}/v1`, OPENAI_API_KEY: KEY };
  const listing = await run(['--provider', 'openai'], env);
  expect(listing.output).toContain('--model gpt-x\n  --model gpt-y');
  const chosen = ['--provider', 'openai', '--model', 'gpt-y'];
  expect((await run(chosen, env)).output).toContain('Add --yes');
  expect(local.chats).toEqual([]);

  put('.env', 'OTHER=1\n');
  const done = await run([...chosen, '--yes'], env);
  expect(listing.output + done.output).not.toContain(KEY);
  expect(started()).toMatchObject({ id: 'openai/gpt-y', key: KEY, concurrency: undefined });
  expect(statSync(join(folder, '.env')).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(['.env']);
});

test.each(['vllm', 'llama.cpp'] as const)('%s with a key gets it from the variable that is named', async (kind) => {
  const local = await serve(kind, { key: KEY });
  expect((await setup(local)).output).toContain('Set KITH_MODEL_KEY');
  expect((await setup(local, [], { KITH_MODEL_KEY: 'wrong' })).output).toContain('refused the key');
  expect((await setup(local, [], { KITH_MODEL_KEY: KEY })).output).not.toContain(KEY);
  expect(started()).toMatchObject({ id: `${kind}/chatty`, key: KEY });
  expect(file('kith.config.yaml')).not.toContain(KEY);
});

test("another server's key is not sent, and that server goes on serving its purpose", async () => {
  const [old, local] = [await serve('vllm'), await serve('vllm')];
  put('.env', `KITH_MODEL=chatty\nKITH_MODEL_URL=${old.origin}/v1\nKITH_MODEL_KEY=${KEY}\n`);
  put(
    'kith.config.yaml',
    `providers: {vllm: {url: ${old.origin}/v1, key: ${KEY}}}\nmodels: {schedule: custom/chatty}\n`,
  );
  expect((await setup(local)).output).toContain('keep a model of their own: models.schedule');
  expect(JSON.stringify(local.arrivals)).not.toContain(KEY);
  expect(started()).toMatchObject({ id: 'vllm-2/chatty', key: undefined });
  const { config } = loadSettings({ models: true }, {}, folder);
  expect(config.providers.custom).toEqual({ url: `${old.origin}/v1`, key: KEY });
});

test('a slow server gets one call at a time and a longer timeout', async () => {
  // Twenty tokens in a second make fifty seconds for a persona.
  const local = await serve('vllm', { onChat: () => setTimeout(1000, undefined) });
  await setup(local);
  expect(started()).toMatchObject({ concurrency: 1, timeoutSeconds: expect.toSatisfy((seconds) => seconds >= 120) });
});

test('a server that is fast enough keeps its timeout', async () => {
  await setup(await serve('vllm'), [], { KITH_MODEL_TIMEOUT_SECONDS: '3600' });
  expect(file('kith.config.yaml')).not.toMatch(/timeoutSeconds|concurrency/);
});

test('broken and stale settings are replaced, in files from Windows, where KITH_CONFIG says', async () => {
  const local = await serve('ollama');
  const dotEnv = '\uFEFF# Zoë’s\r\nKITH_CONFIG=other.yaml\r\nKITH_MODEL=nonsense\r\nKITH_MODEL_URL=nowhere\r\n';
  put('.env', Buffer.from(dotEnv, 'utf16le'));
  put('other.yaml', '\uFEFF# Ours\r\nport: 4400 # here\r\nmodels:\r\n  conversation: openai/gpt-x\r\n');
  const { code, output } = await setup(local);
  expect(code, output).toBe(0);
  expect(output).toContain('other.yaml: models.conversation is removed');
  expect(started()).toMatchObject({ id: 'ollama/chatty' });
  expect(file('.env')).toMatch(/^# Zoë’s\r\nKITH_CONFIG=other.yaml\r\n/);
  expect(file('other.yaml')).toMatch(/^# Ours\r\nport: 4400 # here\r\n/);
});

test('a variable of the shell that would override the choice is named', async () => {
  const local = await serve('ollama');
  const outcome = await setup(local, [], { KITH_MODEL: 'nonsense' });
  expect(outcome).toEqual({ code: 1, output: expect.stringContaining('Unset KITH_MODEL in your shell') });
  expect(started()).toMatchObject({ id: 'ollama/chatty' });
});

test.each<[string, Partial<LocalModelServer>, string]>([
  ['crashes', { onChat: () => new Raw(500, { error: { message: 'runner stopped' } }) }, 'runner stopped'],
  ['rambles', { onChat: () => new Raw(200, completion('{', { finish_reason: 'length' })) }, 'Choose a larger model'],
  ['has a tiny context', { contextTokens: 512 }, 'OLLAMA_CONTEXT_LENGTH=4096'],
  ['has no price under a budget', {}, 'without its price'],
])('a model that %s leaves working settings as they were', async (_, traits, said) => {
  const before = { '.env': 'KITH_MODEL=offline', 'kith.config.yaml': 'budgets: {fleet: {cost: 5}}' };
  for (const [name, content] of Object.entries(before)) put(name, content);
  expect(await setup(await serve('ollama', traits))).toEqual({ code: 1, output: expect.stringContaining(said) });
  expect(Object.keys(before).map(file)).toEqual(Object.values(before));
});

test('a config file that is not YAML is named before any call', async () => {
  const local = await serve('ollama');
  put('kith.config.yaml', 'providers: [');
  expect((await setup(local)).output).toContain('kith.config.yaml: Is not valid YAML');
  expect(local.arrivals).toEqual([]);
});
