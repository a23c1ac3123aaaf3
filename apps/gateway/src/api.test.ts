import { request } from 'node:http';
import { Conversation, Persona, Problem, ROUTES } from '@kith/contracts';
import { Api, TEST_KEY } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

async function problem(answer, status, code) {
  const { status: actual, headers, body } = await answer;
  expect([actual, body.code, headers.get('content-type')]).toEqual([status, code, 'application/problem+json']);
  return Problem.parse(body);
}

test('bad input gets a problem that names the cause, and stores nothing', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const post = (body) => api.raw('POST', '/v1/messages', body);
  const good = { personaId, userId: 'ana', text: 'hi' };

  expect((await problem(post('{"personaId": '), 400, 'invalid_json')).detail).toContain('not valid JSON');
  expect((await problem(post("'{personaId:mina}'"), 400, 'invalid_json')).detail).toContain('Windows shell');
  expect((await problem(post(Buffer.from('{"text":"café"}', 'latin1')), 400, 'invalid_json')).detail).toContain(
    'UTF-8',
  );
  expect((await problem(post({ ...good, personaId: 'nobody' }), 404, 'persona_not_found')).detail).toContain(
    '"nobody"',
  );
  expect((await problem(post({ ...good, text: 'x'.repeat(16_001) }), 400, 'invalid_request')).errors).toEqual([
    { path: 'text', message: 'Too long: the limit is 16000 characters' },
  ]);
  expect((await problem(post({ personaId, txt: 'hi' }), 400, 'invalid_request')).errors).toEqual([
    { path: 'userId', message: 'Required' },
    { path: 'txt', message: 'Unknown field' },
  ]);
  expect((await problem(post({ ...good, text: 'x'.repeat(1_100_000) }), 413, 'body_too_large')).detail).toContain(
    '1 MB',
  );
  expect(
    (await problem(new Api(api.url, null).raw('POST', '/v1/messages', good), 401, 'unauthorized')).detail,
  ).toContain('missing');
  expect(
    (await problem(new Api(api.url, 'wrong').raw('POST', '/v1/messages', good), 401, 'unauthorized')).detail,
  ).toContain('not valid');

  for (const list of ['conversations', 'turns', 'events']) expect((await api.get(`/v1/${list}`)).data).toEqual([]);
});

test('a body with no declared length is refused once it passes the limit, before it ends', async () => {
  const status = await new Promise((resolve) => {
    const sending = request(
      `${world.api.url}/v1/messages`,
      { method: 'POST', headers: { authorization: `Bearer ${TEST_KEY}` } },
      (response) => {
        resolve(response.statusCode);
        sending.destroy();
      },
    );
    sending.on('error', () => {}).write(' '.repeat(1_100_000));
  });
  expect(status).toBe(413);
});

test('unknown routes, methods, parameters and cursors are problems too', async () => {
  const { api } = world;
  await problem(api.raw('GET', '/v1/nothing'), 404, 'not_found');
  await problem(api.raw('DELETE', '/v1/turns'), 405, 'method_not_allowed');
  await problem(api.raw('GET', '/v1/turns?status=failed'), 400, 'invalid_request');
  await problem(api.raw('GET', '/v1/personas/a%00b'), 400, 'invalid_request');
  for (const list of ['personas', 'conversations', 'turns', 'webhooks', 'events', 'events/stream']) {
    await problem(api.raw('GET', `/v1/${list}?cursor=999`), 400, 'invalid_cursor');
  }
});

test.each([
  ['a byte order mark', (json) => Buffer.from(`\uFEFF${json}\r\n`)],
  ['UTF-16', (json) => Buffer.from(`\uFEFF${json}`, 'utf16le')],
  ['big-endian UTF-16', (json) => Buffer.from(`\uFEFF${json}`, 'utf16le').swap16()],
])('a body saved with %s reads like a clean one', async (_, encode) => {
  const made = await world.api.post(
    '/v1/personas',
    encode(JSON.stringify({ displayName: 'Zoë 민아', seed: 'A florist 🌷' })),
  );
  expect(made).toMatchObject({ displayName: 'Zoë 민아', seed: 'A florist 🌷' });
});

test('text is stored as text, without NUL and with U+FFFD for a lone surrogate', async () => {
  const { api } = world;
  const personaId = await api.persona({ id: "a/b ?#'; drop table personas;--" });
  const { conversationId } = await api.say(personaId, "a\0b \ud800 '); <b>$1</b>", { metadata: { 'k\0': '\udc00' } });
  const [message] = await api.all(`/v1/conversations/${conversationId}/messages`);
  expect(message).toMatchObject({ text: "ab \uFFFD '); <b>$1</b>", metadata: { k: '\uFFFD' } });
  expect((await api.get(`/v1/personas/${encodeURIComponent(personaId)}`)).id).toBe(personaId);
});

test('a persona is created with defaults, changed, listed by page and deleted whole', async () => {
  const { api } = world;
  const made = await api.raw('POST', '/v1/personas', { id: 'mina', displayName: 'Mina', seed: 'A florist.' });
  expect(made.status).toBe(201);
  expect(Persona.parse(made.body)).toEqual(made.body);
  expect(made.body).toMatchObject({
    status: 'preparing',
    timezone: 'UTC',
    locale: 'en',
    pace: 'brisk',
    openers: false,
  });
  await problem(api.raw('POST', '/v1/personas', { id: 'mina', displayName: 'M', seed: 's' }), 409, 'persona_exists');
  await problem(api.raw('PATCH', '/v1/personas/mina', { timezone: 'Mars/Olympus' }), 400, 'invalid_request');
  await api.persona({ id: 'Mina' });
  const first = await api.get('/v1/personas?limit=1');
  expect(first.data.map(({ id }) => id)).toEqual(['mina']);
  expect(await api.get(`/v1/personas?limit=1&cursor=${first.nextCursor}`)).toMatchObject({
    data: [{ id: 'Mina' }],
    nextCursor: null,
  });

  world.model.scripts.profile = () => ({ facts: [{ text: 'She arranges flowers.' }] });
  await api.say('mina', 'hi');
  await world.pass(60_000);
  expect(await api.patch('/v1/personas/mina', { pace: 'human' })).toMatchObject({
    status: 'ready',
    pace: 'human',
    seed: 'A florist.',
  });
  await api.say('mina', 'still waiting');
  for (const id of ['mina', 'Mina']) expect((await api.raw('DELETE', `/v1/personas/${id}`)).status).toBe(204);
  for (const table of ['personas', 'messages', 'steps', 'events', 'facts', 'spaces']) {
    expect(await world.db.query(`select * from ${table}`)).toEqual([]);
  }
});

test('conversations list by latest activity, and their messages page both ways', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const { conversationId } = await api.say(personaId, 'one', { userId: 'Ana' });
  await world.pass(1000);
  await api.say(personaId, 'hello', { userId: 'ana' });
  await world.pass(1000);
  await api.say(personaId, 'two', { userId: 'Ana', userName: 'Ana P' });

  const listed = await api.all(`/v1/conversations?personaId=${personaId}`);
  expect(listed.map((each) => Conversation.parse(each))).toEqual(listed);
  expect(listed).toMatchObject([{ userId: 'Ana', userName: 'Ana P', lastMessage: { text: 'two' } }, { userId: 'ana' }]);
  expect((await api.post('/v1/conversations', { personaId, userId: 'Ana' })).id).toBe(conversationId);

  const path = `/v1/conversations/${conversationId}/messages?order=desc&limit=2`;
  const newest = await api.get(path);
  expect(newest.data.map(({ text }) => text)).toEqual(['two', 're: one']);
  expect((await api.get(`${path}&cursor=${newest.nextCursor}`)).data).toMatchObject([
    { text: 'one', status: 'settled' },
  ]);
});

test('a clientId reused for other content is refused, and only within its conversation', async () => {
  const { api } = world;
  const personaId = await api.persona();
  await api.say(personaId, 'one', { clientId: 'c' });
  await problem(
    api.raw('POST', '/v1/messages', { personaId, userId: 'ana', text: 'two', clientId: 'c' }),
    409,
    'client_id_conflict',
  );
  await expect(api.say(personaId, 'two', { clientId: 'c', userId: 'ben' })).resolves.toBeDefined();
});

test('the OpenAPI document has every route, and the reference page loads nothing from elsewhere', async () => {
  const open = new Api(world.api.url, null);
  const { paths } = await open.get('/openapi.json');
  for (const [name, { path, method }] of Object.entries(ROUTES)) expect(paths[path][method].operationId).toBe(name);
  expect(paths['/v1/messages'].post.requestBody.content['application/json'].schema.required).toEqual([
    'personaId',
    'userId',
  ]);
  const assets = [...(await open.get('/docs')).matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)];
  expect(assets).toHaveLength(3);
  for (const [, asset] of assets) expect((await open.raw('GET', `/${asset}`)).status).toBe(200);
});
