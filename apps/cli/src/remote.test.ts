import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KithClient } from '@kith/client';
import { say, situationIn, use } from '@kith/fixtures/acting';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { cleanEnvironment, kith, ROOT } from '@kith/fixtures/kith';
import { Child, freePort, pngWith } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

let installation;
let env;
let client;
beforeAll(async () => {
  installation = await Installation.launch({ mode: 'embedded' });
  env = { KITH_URL: installation.api.url, KITH_API_KEY: TEST_KEY };
  client = new KithClient({ url: env.KITH_URL, apiKey: TEST_KEY });
});
afterAll(() => installation.remove());

async function run(...args) {
  const child = kith(args, installation.folder, env);
  const streams = { out: '', err: '' };
  child.process.stdout.on('data', (chunk) => (streams.out += chunk));
  child.process.stderr.on('data', (chunk) => (streams.err += chunk));
  return { code: await child.exited, ...streams };
}

async function json(...args) {
  const { code, out, err } = await run(...args, '--json');
  expect(code, err).toBe(0);
  return JSON.parse(out);
}

const actions = ({ changes }) => changes.map(({ action, id, fields }) => [action, id, ...fields].join(' '));

test('apply brings a fleet in line with examples/fleet, and then with its edits', async () => {
  const folder = join(installation.folder, 'fleet');
  cpSync(`${ROOT}examples/fleet`, folder, { recursive: true });
  expect(actions(await json('personas', 'apply', folder, '--dry-run'))).toEqual(['create mina', 'create tutor']);
  expect(actions(await json('personas', 'apply', folder))).toEqual(['create mina', 'create tutor']);

  await client.request('post', '/v1/personas/{id}/memories', { id: 'mina', body: { text: 'Added by the API.' } });
  await client.request('post', '/v1/personas', { body: { id: 'stray', displayName: 'Stray', seed: 'No file.' } });
  const path = join(folder, 'mina.yaml');
  const edited = '{ text: Mina has a dog., topics: [Pets, dog] }';
  writeFileSync(
    path,
    readFileSync(path, 'utf8')
      .replace('human', 'brisk')
      .replace(/Mina lives.*/, edited),
  );
  expect(actions(await json('personas', 'apply', folder))).toEqual([
    'update mina pace facts',
    'unchanged tutor',
    'unlisted stray',
  ]);
  const exported = await json('personas', 'export', 'mina');
  expect([exported.pace, ...exported.facts.map((fact) => fact.text).sort()]).toEqual([
    'brisk',
    'Added by the API.',
    'Mina has a dog.',
  ]);
  expect(actions(await json('personas', 'apply', folder, '--prune'))).toEqual([
    'update mina facts',
    'unchanged tutor',
    'delete stray',
  ]);
  expect(actions(await json('personas', 'apply', folder, '--prune'))).toEqual(['unchanged mina', 'unchanged tutor']);
});

test('apply names every bad file, and changes nothing', async () => {
  const folder = join(installation.folder, 'broken');
  mkdirSync(folder);
  const files = {
    'a.yaml': 'displayName: A\nseed: Fine.',
    'b.yaml': 'id: a\ndisplayName: B\nseed: B.',
    'c.yml': 'displayName: C',
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  expect(await run('personas', 'apply', folder)).toMatchObject({
    code: 1,
    err: expect.stringMatching(/b\.yaml: The id "a" is also that of .*a\.yaml.*c\.yml: seed: Required/s),
  });
  await expect(client.request('get', '/v1/personas/{id}', { id: 'a' })).rejects.toMatchObject({ status: 404 });
});

test('the example action server is called once the user has said yes', async () => {
  const { api, model } = installation;
  const id = await api.persona();
  const server = new Child(process.execPath, [`${ROOT}examples/action-server.mjs`, id], {
    env: { ...cleanEnvironment(), ...env },
  });
  await server.line(/^Ready/);
  const answers = [
    () => use('book_table', { people: 2 }),
    () => say('Shall I?'),
    (call) => use('confirm_call', { id: situationIn(call).yourActions[0].id, approve: true }),
    (call) => say(situationIn(call).yourActions[0].answered),
  ];
  model.scripts.reply = (call) => answers.shift()(call);
  await run('send', id, 'a table', '--wait');
  expect((await run('send', id, 'yes', '--wait')).out).toBe('Table 1 is booked.\n');
  model.reset();
  await server.end();
});

test('a message from `send` is answered, in `events --follow` and at the example webhook consumer', async () => {
  const consumer = new Child(process.execPath, [`${ROOT}examples/webhook-consumer.mjs`], {
    env: { ...cleanEnvironment(), ...env, PORT: '0' },
  });
  const follower = kith(['events', '--follow', '--type', 'message.sent'], installation.folder, env);
  const [created, listening] = await Promise.all([
    json('personas', 'create', 'Noor', 'A nurse.', '--id', 'noor', '--pace', 'instant', '--no-routine', '--wait'),
    consumer.line(/^Listening/),
    follower.line(/^Following/),
  ]);
  expect(created.status).toBe('ready');
  expect((await run('send', 'noor', 'hello', 'there', '--wait')).out).toMatch(/^\[system\] .*\nre: hello there\n$/);
  await Promise.all([
    consumer.line(/^noor to terminal: re: hello there$/),
    follower.line(/noor\/terminal {2}"re: hello there"/),
  ]);
  expect((await fetch(listening.split(' ').at(-1), { method: 'POST', body: '{}' })).status).toBe(401);
  expect(await Promise.all([consumer.end('SIGTERM'), follower.end('SIGINT')])).toEqual([0, 0]);

  const paged = [];
  for await (const { type } of client.list('/v1/events', { query: { personaId: 'noor', limit: 2 } })) paged.push(type);
  const logged = (await run('events', '--persona', 'noor', '--json')).out.trim().split('\n');
  expect(logged.map((line) => JSON.parse(line).type)).toEqual(paged);
  expect(paged).toContain('turn.completed');
});

test('a persona goes out to a file and comes back', async () => {
  await client.request('post', '/v1/personas', { body: { id: 'a/b', displayName: 'Ida', seed: 'A baker.' } });
  await json('personas', 'export', 'a/b', 'ida.yaml');
  await json('personas', 'delete', 'a/b');
  expect(await json('personas', 'import', 'ida.yaml', '--pace', 'human')).toMatchObject({ id: 'a/b', pace: 'human' });
  expect((await run('personas', 'list', '--search', 'Ida')).out).toMatch(/^ID +NAME.*\na\/b +Ida/);
});

test('a persona gets a picture, goes out as a card inside it, and comes back with it', async () => {
  await client.request('post', '/v1/personas', { body: { id: 'una', displayName: 'Una', seed: 'A potter.' } });
  writeFileSync(join(installation.folder, 'face.png'), pngWith());
  await json('personas', 'image', 'una', 'face.png');
  await json('personas', 'export', 'una', 'una.png');
  const copy = await json('personas', 'import', 'una.png', '--id', 'una-2');
  expect(copy).toMatchObject({ seed: 'A potter.', imageUrl: '/v1/personas/una-2/image' });
});

test('keys and webhooks are made, listed and removed', async () => {
  const [key, webhook] = await Promise.all([
    json('keys', 'create', 'reports', '--role', 'read'),
    json('webhooks', 'create', installation.receiver.url, '--batched'),
  ]);
  expect(webhook.batched).toBe(true);
  installation.receiver.secret = webhook.secret;
  const { eventId } = await json('webhooks', 'test', webhook.id);
  await installation.receiver.events.find(({ id }) => id === eventId);
  await Promise.all([json('keys', 'revoke', key.id), json('webhooks', 'delete', webhook.id)]);
  const [keys, webhooks] = await Promise.all([json('keys'), json('webhooks')]);
  expect(keys).toMatchObject([{ name: 'reports', role: 'read', revokedAt: expect.any(String) }]);
  expect(webhooks).toEqual([]);
});

test('the exit code tells success, a refusal, bad usage and an absent gateway apart', async () => {
  const closed = `http://127.0.0.1:${await freePort()}`;
  const results = await Promise.all([
    run('status'),
    run('send', 'nobody', 'hi', '--json'),
    run('personas', 'lst'),
    run('status', '--url', closed),
    run('--help'),
  ]);
  expect(results.map(({ code }) => code)).toEqual([0, 1, 2, 3, 0]);
  expect(results[0].out).toContain('is running');
  expect(JSON.parse(results[1].err).code).toBe('persona_not_found');
});

test('no id, name or text can forge a line or drive the terminal', async () => {
  const forged = 'x\nFORGED\r\u001b[2J\u009b2J\u0085\u2028\u202e';
  const personaId = `p${forged}`;
  const file = { id: personaId, displayName: forged, seed: forged, pace: 'instant', routine: [], disclosure: 'host' };
  writeFileSync(join(installation.folder, 'odd.json'), JSON.stringify(file));
  writeFileSync(join(installation.folder, 'bad.json'), JSON.stringify({ ...file, [forged]: 1 }));
  const imported = await run('personas', 'import', 'odd.json');
  await client.sendMessage({ personaId, userId: forged, text: forged });
  const [events, asJson, ...others] = await Promise.all([
    run('events', '--persona', personaId, '--type', 'message.received'),
    run('events', '--persona', personaId, '--type', 'message.received', '--json'),
    run('personas', 'list'),
    run('personas', 'export', personaId),
    run('personas', 'import', 'bad.json'),
  ]);
  for (const { out, err } of [imported, events, asJson, ...others]) {
    expect(out + err).toContain('FORGED');
    expect(out + err).not.toMatch(/^FORGED|[^\P{Cc}\n]|[\u2028\u202e]/mu);
  }
  expect(events.out).toContain(String.raw`/"x\nFORGED\r\u001b[2J\u009b2J\u0085\u2028\u202e"`);
  expect(JSON.parse(asJson.out).data.userId).toBe(forged);
});

test('a file of megabytes is read and written on a thread, and its refusal keeps its fields', async () => {
  const { api } = installation;
  const padded = `displayName: Big\nseed: A baker.\n# ${'x'.repeat(3e6)}\n`;
  await api.post('/v1/personas/import?id=big', padded);
  expect(await api.get('/v1/personas/big/export?format=yaml')).toContain('seed: A baker.');
  expect((await api.raw('POST', '/v1/personas/import', `${padded}pace: slow`)).body).toMatchObject({
    status: 400,
    errors: [{ path: 'pace' }],
  });
});

test('feedback is listed, and its pairs are printed as JSON Lines', async () => {
  const { api } = installation;
  const personaId = await api.persona({ id: 'rated' });
  const { id } = await api.post('/v1/conversations', { personaId, userId: 'ana' });
  const message = await api.post(`/v1/conversations/${id}/messages`, { author: 'persona', text: 'Greetings.' });
  const better = 'hey\u009b\nyou';
  await api.post(`/v1/messages/${message.id}/feedback`, { rating: 'down', note: 'stiff', better });
  const [listed, pairs] = await Promise.all([run('feedback'), run('feedback', '--persona', personaId, '--pairs')]);
  expect(listed.out).toMatch(/rated +ana +down +Greetings\. +stiff/);
  expect([pairs.out.includes('\u009b'), JSON.parse(pairs.out).chosen[0].content]).toEqual([false, better]);
});
