import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { kith } from '@kith/fixtures/kith';
import {
  completion,
  embedding,
  freePort,
  type LocalKind,
  LocalModelServer,
  ModelServer,
  moderation,
  Raw,
  recordingServer,
  reranking,
  Searxng,
  speaking,
  temporaryFolder,
} from '@kith/testkit';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';

let folder: string;
beforeEach(() => {
  folder = temporaryFolder('doctor');
});
afterEach(() => rmSync(folder, { recursive: true }));

/** Starts a server, and makes its model Kith's as `gpu/chatty`. */
async function serve(
  kind: LocalKind,
  traits: Partial<LocalModelServer>,
  provider: object = {},
  settings: object = {},
): Promise<LocalModelServer> {
  const local = Object.assign(new LocalModelServer(kind), traits);
  await local.server.start();
  onTestFinished(() => local.server.stop());
  const providers = { gpu: { url: `${local.origin}/v1`, ...provider } };
  writeFileSync(join(folder, 'kith.config.yaml'), JSON.stringify({ providers, model: 'gpu/chatty', ...settings }));
  return local;
}

async function examine(): Promise<{ code: number | string; output: string }> {
  const doctor = kith(['doctor'], folder);
  return { code: await doctor.exited, output: doctor.output };
}

const ends = (code: number, line: RegExp): object => ({ code, output: expect.stringMatching(line) });

test('with nothing set, all is well and nothing is stored', async () => {
  expect(await examine()).toEqual(ends(0, /ok +database.*\nok +queue.*\nok +model offline.*kith setup/));
  expect(readdirSync(folder)).toEqual([]);
});

test('each failure says how to mend it, and a refused key ends the calls to its model', async () => {
  const refusal = new Raw(401, { error: { message: 'Bad key hunter2hunter2' } });
  const local = await serve(
    'compatible',
    { models: ['chatty', 'bad'], onChat: ({ model }) => (model === 'bad' ? refusal : undefined) },
    { key: 'hunter2hunter2' },
    { models: { safety: 'gpu/bad' } },
  );
  const closed = `127.0.0.1:${await freePort()}`;
  const doctor = kith(['doctor'], folder, {
    DATABASE_URL: `postgres://u:hunter2@${closed}/x`,
    REDIS_URL: `redis://:hunter2@${closed}`,
  });
  expect(await doctor.exited).toBe(1);
  expect(doctor.lines.items.filter((line) => /^(ok|warn|FAILED) /.test(line))).toEqual([
    expect.stringMatching(/^FAILED +database.*DATABASE_URL/),
    expect.stringMatching(/^FAILED +queue.*REDIS_URL/),
    expect.stringMatching(/^ok +model gpu\/chatty/),
    expect.stringMatching(/^ok +speed gpu\/chatty/),
    expect.stringMatching(/^FAILED +model gpu\/bad.*Set providers\.gpu\.key/),
  ]);
  expect(doctor.output).toContain('kith: 3 of 5 checks failed.');
  expect(doctor.output).not.toContain('hunter2');
  expect(local.chats.filter(({ model }) => model === 'bad')).toHaveLength(1);
});

test('a moderation endpoint gets one moderation request, and no chat', async () => {
  const { server, requests } = await recordingServer(({ json }) => moderation(json));
  onTestFinished(() => server.stop());
  const settings = {
    providers: { mod: { url: `${server.origin}/v1` } },
    models: { safety: 'mod/omni-moderation-latest' },
  };
  writeFileSync(join(folder, 'kith.config.yaml'), JSON.stringify(settings));
  expect(await examine()).toEqual(ends(0, /ok +model mod\/omni-moderation-latest: answers in/));
  expect(requests.map(({ path }) => path)).toEqual(['/v1/moderations']);
});

test('the models for search are tried, and a reranker that misses the plain answer gets a warning', async () => {
  const model = await ModelServer.start();
  onTestFinished(() => model.server.stop());
  const models = { embedding: 'gpu/vectors', rerank: 'gpu/ranker' };
  const settings = { providers: { gpu: { url: model.url } }, models, searchTimeoutSeconds: 3600 };
  writeFileSync(join(folder, 'kith.config.yaml'), JSON.stringify(settings));
  model.scripts.embedding = embedding(() => [1, 0]);
  model.scripts.rerank = reranking((text) => Number(text.includes('dog')));
  expect(await examine()).toEqual(ends(0, /ok +model gpu\/vectors: answers.*ok +model gpu\/ranker: ranks 30 texts/s));

  model.scripts = { rerank: reranking(() => 0) };
  expect(await examine()).toEqual(ends(1, /FAILED +model gpu\/vectors.*warn +model gpu\/ranker: answers, but/s));
});

test('the models that see, hear and speak each get a sample, and a wrong answer gets a warning', async () => {
  const model = await ModelServer.start();
  onTestFinished(() => model.server.stop());
  const models = { vision: 'gpu/eye', transcription: 'gpu/ear', speech: 'gpu/mouth' };
  writeFileSync(join(folder, 'kith.config.yaml'), JSON.stringify({ providers: { gpu: { url: model.url } }, models }));
  model.scripts = {
    vision: () => 'Red.',
    transcription: () => new Raw(200, { text: 'Good morning.' }),
    speech: speaking(),
  };
  expect(await examine()).toEqual(
    ends(0, /ok +model gpu\/eye: sees.*ok +model gpu\/ear: hears.*ok +model gpu\/mouth: speaks as audio\/ogg/s),
  );

  model.scripts = {
    vision: () => 'A dog on a beach.',
    transcription: () => new Raw(200, { error: 'failed to read audio data' }),
    speech: () => new Raw(400, { detail: 'Voice alloy not found' }),
  };
  expect(await examine()).toEqual(
    ends(1, /warn +model gpu\/eye.*FAILED +model gpu\/ear.*--convert.*warn +model gpu\/mouth: lacks the voice alloy/s),
  );
});

test('a model gets the schema of every task that it serves, and --json lists each', async () => {
  const purposes = ['rewrite', 'mandatoryMemory', 'contextualMemory', 'safety', 'speaker'];
  const models = Object.fromEntries(purposes.map((purpose) => [purpose, 'gpu/chatty']));
  const local = await serve('compatible', {}, {}, { models });
  const doctor = kith(['doctor', '--json'], folder);
  let stdout = '';
  doctor.process.stdout?.on('data', (chunk) => (stdout += chunk));
  expect(await doctor.exited).toBe(0);

  const rest = (ofRoom: string): string[] => [
    ...['profile', 'seed_facts', 'day_plan', 'month_outline', 'memory_extraction', ofRoom, 'digest', 'rewrite'],
    ...[
      'mandatory_memories',
      'contextual_memories',
      'safety_message',
      'safety_draft',
      'safety_drawing',
      'safety_policy',
      'rule_proposal',
      'next_speaker',
    ],
  ];
  expect(local.chats.map(({ schema }) => schema)).toEqual([...Array(4).fill('reply'), ...rest('memory_extraction')]);
  expect(local.chats[1]?.body).toContain('set_reminder');
  expect(JSON.parse(stdout)[2]).toMatchObject({
    name: 'model gpu/chatty',
    ok: true,
    schemas: [
      'reply',
      'reply with actions',
      'reply with a state',
      'reply with media',
      ...rest('memory_extraction in a room'),
    ].map((name) => ({ name, ok: true })),
  });
  expect(doctor.output).toContain('trying gpu/chatty on profile (5 of 20)');
});

test.each([
  ['crashes on', new Raw(500, { error: { message: 'model runner has unexpectedly stopped' } }), 'unexpectedly stopped'],
  ['refuses', new Raw(400, { error: { message: 'Failed to parse grammar' } }), 'refuses this schema'],
])('a schema that the server %s fails by name, and the rest are still sent', async (_, answer, said) => {
  const local = await serve('compatible', { onChat: ({ schema }) => (schema === 'day_plan' ? answer : undefined) });
  expect(await examine()).toEqual(ends(1, new RegExp(`FAILED  model gpu/chatty: \\[day_plan\\] .*${said}`)));
  expect(local.chats.at(-1)?.schema).toBe('rule_proposal');
});

test('a server that dies on a schema fails by its name', async () => {
  const local = await serve('compatible', {});
  local.onChat = async ({ schema }) => void (schema === 'day_plan' && (await local.server.stop()));
  expect(await examine()).toEqual(ends(1, /FAILED .*\[day_plan\] Cannot reach.*not tried after that: 5/));
});

test('a server that takes no schema at all passes', async () => {
  const refusal = new Raw(400, { error: { message: 'This response_format is unavailable' } });
  await serve('compatible', { onChat: ({ schema }) => (schema ? refusal : undefined) });
  expect(await examine()).toEqual(ends(0, /model gpu\/chatty.*the server enforces none/));
});

test('an unusable or cut-off answer is a warning, and is not asked for again', async () => {
  const answers: Record<string, object> = {
    profile: completion('{"bio', { finish_reason: 'length' }),
    day_plan: completion('{"blocks": 3}'),
  };
  const local = await serve('compatible', {
    onChat: ({ schema = '' }) => answers[schema] && new Raw(200, answers[schema]),
  });
  expect(await examine()).toEqual(ends(0, /warn {4}model gpu\/chatty.*\[profile\] .*cut off.*\[day_plan\] /));
  expect(local.chats).toHaveLength(12);
});

test('a model that is cut off while it reasons is asked again with more room', async () => {
  const reasoning = completion(null, { finish_reason: 'length', message: { content: '', reasoning_content: 'Hmm' } });
  const local = await serve('compatible', {});
  local.onChat = () => (local.chats.length === 1 ? new Raw(200, reasoning) : undefined);
  expect(await examine()).toEqual(ends(0, /ok +model gpu\/chatty.*12 of 12/));
});

test.each([
  ['ollama', 'OLLAMA_CONTEXT_LENGTH='],
  ['lmstudio', 'context length of '],
  ['llama.cpp', '--ctx-size '],
  ['vllm', '--max-model-len '],
] as const)('a context on %s that is smaller than what Kith sends fails', async (kind, remedy) => {
  await serve(kind, { contextTokens: 4096 }, { contextTokens: 8192 });
  expect(await examine()).toEqual(
    ends(1, new RegExp(`FAILED  context .*gpu.contextTokens to 4096, or .*${remedy}8192`)),
  );
});

test.each([
  [{}, {}, 1],
  [{ contextTokens: 4096 }, {}, 0],
  [{}, { promptTokens: 2000 }, 0],
])('on 4096 tokens, the provider %j with the settings %j exits with %i', async (provider, settings, code) => {
  await serve('llama.cpp', { contextTokens: 4096 }, provider, settings);
  expect(await examine()).toEqual(ends(code, /context gpu\/chatty: the server has 4096 tokens/));
});

test('a model that is too slow for its timeout is measured, and fails', async () => {
  const onChat: LocalModelServer['onChat'] = ({ schema }) => setTimeout(schema === 'profile' ? 1200 : 0, undefined);
  await serve('compatible', { onChat }, { timeoutSeconds: 1 });
  expect(await examine()).toEqual(
    ends(1, /FAILED {2}speed .* took [\d.]+ s.*Set providers\.gpu\.timeoutSeconds to \d+/),
  );
});

test('it tries the web search, and names the usual cause of a 403', async () => {
  const searxng = await new Searxng().start();
  onTestFinished(() => searxng.stop());
  searxng.formats = ['html'];
  writeFileSync(join(folder, 'kith.config.yaml'), JSON.stringify({ searxngUrl: searxng.origin }));
  expect(await examine()).toEqual({ code: 1, output: expect.stringMatching(/FAILED +web search: .*search\.formats/) });
  Object.assign(searxng, { formats: ['json'], results: [{ url: searxng.origin }] });
  expect(await examine()).toEqual({ code: 0, output: expect.stringMatching(/ok +web search/) });
});
