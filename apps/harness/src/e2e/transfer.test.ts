import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Api } from '@kith/fixtures/api';
import { download, noise, upload } from '@kith/fixtures/files';
import { Installation } from '@kith/fixtures/installation';
import { kith } from '@kith/fixtures/kith';
import { Raw } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

// The source is always embedded. In the fleet suite, the target is PostgreSQL.
let source: Installation;
let target: Installation;
let file;
const before = {};

// On a busy machine, a search would otherwise give up on its model and go by words alone.
const config = () => ({ models: { embedding: 'custom/vectors' }, searchTimeoutSeconds: 60 });
const embedding = ({ body }) =>
  new Raw(200, {
    data: body.input.map((text, index) => ({ index, embedding: [Number(/dog|puppy/.test(text)), 0.1] })),
  });

async function run(installation, ...args) {
  const command = kith(args, installation.folder, installation.env);
  return { code: await command.exited, output: command.output };
}

beforeAll(async () => {
  [source, target] = await Promise.all([
    Installation.launch({ mode: 'embedded', config }),
    Installation.launch({ config }),
  ]);
  for (const { model } of [source, target]) model.scripts.embedding = embedding;
  const { api, receiver } = source;
  await api.subscribe(receiver);
  await api.persona({ id: 'mina' });
  await receiver.events.find(({ type }) => type === 'persona.ready');
  await receiver.settled((await api.say('mina', 'line one\nline two \u2028 민아')).id);
  await api.put('/v1/personas/mina/availability', { mode: 'offline' });
  before.waiting = await api.say('mina', 'still there');
  before.search = `/v1/conversations/${before.waiting.conversationId}/memories?query=puppy%20line`;
  await api.post(`/v1/conversations/${before.waiting.conversationId}/memories`, { text: 'The user has a dog.' });
  Object.assign(before, {
    found: await api.get(before.search),
    events: await api.get('/v1/events'),
    upload: await upload(api, noise(1_500_000)),
    key: (await api.post('/v1/keys', { role: 'read' })).key,
  });
  await Promise.all([source.end('SIGTERM'), target.end('SIGTERM')]);

  file = join(source.folder, 'kith.export');
  expect(await run(source, 'export', file)).toMatchObject({
    code: 0,
    output: expect.stringMatching(/messages: 4 rows.*Exported/s),
  });
});
afterAll(() => Promise.all([source?.remove(), target?.remove()]));

test('a broken, changed or newer file imports nothing', async () => {
  const text = gunzipSync(readFileSync(file)).toString();
  const spoiled = [
    [readFileSync(file).subarray(0, -200), 'cut off'],
    [text.replace('has a dog', 'has a cat'), 'damaged or was changed'],
    [text.replace(/"schema":\d+/, '"schema":999'), 'newer Kith'],
  ];
  for (const [bytes, words] of spoiled) {
    writeFileSync(`${file}.bad`, bytes);
    expect(await run(target, 'import', `${file}.bad`)).toMatchObject({
      code: 1,
      output: expect.stringContaining(words),
    });
  }
  rmSync(`${file}.bad`);
});

test('after an import, waiting turns are answered, and memories, cursors, keys, files and webhooks are the same', async () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await run(target, 'import', file)).toMatchObject({ code: 0 });
  expect(await run(target, 'import', file)).toMatchObject({ code: 1, output: expect.stringContaining('not empty') });
  await target.start();
  const { api } = target;
  expect(await new Api(api.url, before.key).get(before.search)).toEqual(before.found);
  expect((await download(api, before.upload.id)).bytes.equals(noise(1_500_000))).toBe(true);

  await api.delete('/v1/personas/mina/availability');
  await source.receiver.settled(before.waiting.id);
  expect((await api.bubbles(before.waiting.conversationId)).at(-1)).toBe('re: still there');
  const after = await api.get(`/v1/events?cursor=${before.events.nextCursor}`);
  expect(after.data.map(({ type }) => type)).toEqual([
    'availability.changed',
    'message.read',
    'typing.started',
    'message.sent',
    'turn.completed',
  ]);
});
