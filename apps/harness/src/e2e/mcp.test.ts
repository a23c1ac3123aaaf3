import { say, use } from '@kith/fixtures/acting';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { cleanEnvironment, kith, ROOT } from '@kith/fixtures/kith';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { latch, Raw } from '@kith/testkit';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';

let installation;
const clients = [];
beforeAll(async () => {
  installation = await Installation.launch();
});
afterEach(async () => {
  await Promise.all(clients.splice(0).map((client) => client.close()));
  installation.model.reset();
});
afterAll(() => installation.remove());

const overHttp = (key) =>
  new StreamableHTTPClientTransport(new URL(`${installation.api.url}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${key}` } },
  });

const overStdio = (key) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [`${ROOT}dist/cli.js`, 'mcp'],
    cwd: installation.folder,
    env: { ...cleanEnvironment(), KITH_URL: installation.api.url, KITH_API_KEY: key },
  });

describe.each([
  ['HTTP', overHttp, 'legacy'],
  ['HTTP', overHttp, 'auto'],
  ['stdio', overStdio, 'legacy'],
  ['stdio', overStdio, 'auto'],
])('over %s (%#)', (_, transport, mode) => {
  async function connect(key = TEST_KEY) {
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    clients.push(client);
    await client.connect(transport(key));
    const call = async (name, given = {}) => {
      const result = await client.callTool({ name, arguments: given });
      return result.isError ? result.content[0].text : result.structuredContent;
    };
    return { client, call };
  }

  test('a reaction that is the whole answer is reported, in a direct chat and in a room', async () => {
    const { call } = await connect();
    const personaId = await installation.api.persona({ media: { reactions: true } });
    installation.model.scripts.reply = () => ({ messages: [], reaction: '👍' });
    const { id: roomId } = await call('create_room', { personaIds: [personaId], respond: 'all' });
    const line = { userId: 'u', text: 'Thanks' };
    const reacted = { state: 'completed', reactions: [{ emoji: '👍', author: 'persona' }] };
    expect(await call('send_message', { personaId, ...line })).toMatchObject(reacted);
    expect(await call('send_room_message', { roomId, ...line })).toMatchObject(reacted);
  });

  test('an agent makes a room, talks in it, has a persona speak, and reads the transcript', async () => {
    const { api, model } = installation;
    const { call } = await connect();
    const [ada, ben] = [
      await api.persona({ displayName: 'Ada', disclosure: 'message' }),
      await api.persona({ displayName: 'Ben' }),
    ];
    const { id: roomId } = await call('create_room', { personaIds: [ada, ben], respond: 'mentioned' });
    expect((await call('list_rooms', { personaId: ada })).data).toMatchObject([{ id: roomId }]);
    model.scripts.reply = (asked) => say(speakerOf(asked) === 'Ada' ? 'Ben, you say.' : 'Rain.');

    const line = { roomId, userId: 'ana', text: 'Ada, how is the weather?' };
    expect(await call('send_room_message', line)).toMatchObject({
      state: 'completed',
      addressedTo: [ada],
      messages: [{ author: 'system', userId: 'ana' }, { personaId: ada }, { personaId: ben, text: 'Rain.' }],
    });
    expect(await call('send_room_message', { ...line, text: 'hm' })).toMatchObject({
      state: 'completed',
      messages: [],
    });
    model.scripts.reply = () => say('The fire is low.');
    expect(await call('request_room_turn', { roomId, personaId: ben })).toMatchObject({
      state: 'completed',
      messages: [{ personaId: ben, text: 'The fire is low.' }],
    });

    const { call: asReader } = await connect((await api.post('/v1/keys', { role: 'read' })).key);
    expect((await asReader('list_room_messages', { roomId })).data).toHaveLength(6);
    expect(await asReader('send_room_message', line)).toMatch(/^forbidden/);
    const { call: asBound } = await connect((await api.post('/v1/keys', { role: 'chat', personaIds: [ada] })).key);
    expect(await asBound('list_room_messages', { roomId })).toMatch(/^room_not_found/);
  });

  test('a line in a paused room is pending, its repeat sends nothing, and a failure is named', async () => {
    const { api, model } = installation;
    const { call } = await connect();
    const personaId = await api.persona();
    const room = new TestRoom(api, (await api.post('/v1/rooms', { personaIds: [personaId], paused: true })).id);
    const line = { roomId: room.id, userId: 'ana', text: 'hi', mentions: [personaId] };
    const { clientId, ...held } = await call('send_room_message', line);
    expect(held).toMatchObject({ state: 'pending', turns: [{ personaId, deferred: { reason: 'paused' } }] });

    model.scripts.reply = () => new Raw(401, { error: { message: 'No.' } });
    await room.change({ paused: false });
    expect(await call('send_room_message', { ...line, clientId })).toMatchObject({
      state: 'failed',
      turns: [{ personaId, failure: { code: 'model_auth' } }],
    });
    expect(await room.lines()).toEqual(['ana: hi']);
  });

  test('an agent starts a story and reads its run', async () => {
    const { api } = installation;
    const { call } = await connect();
    await api.put('/v1/stories/nap', { beats: [{ id: 'doze', wait: '1d' }] });
    const { id: conversationId } = await api.post('/v1/conversations', { personaId: await api.persona(), userId: 'a' });
    expect((await call('list_stories')).data).toMatchObject([{ id: 'nap' }]);
    const { id: runId } = await call('start_story', { id: 'nap', conversationId });
    expect(await call('get_story_run', { id: 'nap', runId })).toMatchObject({
      conversationId,
      beats: [{ id: 'doze' }],
    });
  });

  test('an agent makes a persona, talks to it, and reads its day and its memories', async () => {
    const { client, call } = await connect();
    expect(client.getProtocolEra()).toBe(mode === 'auto' ? 'modern' : 'legacy');
    expect((await client.listTools()).tools).toHaveLength(23);
    const { id: personaId } = await call('create_persona', {
      displayName: 'Noor',
      seed: 'A nurse.',
      pace: 'instant',
      alwaysFree: true,
    });
    const chat = { personaId, userId: 'ana' };
    expect(await call('search_memories', chat)).toMatch(/^conversation_not_found/);

    await call('add_memory', { ...chat, text: 'Her parrot is called Kiwi.' });
    await call('add_memory', { personaId, text: 'Noor keeps bees.' });
    expect(await call('create_trigger', { ...chat, text: 'Hello.' })).toMatch(/^invalid_request.*one of cron/);
    const { id } = await call('create_trigger', { ...chat, afterSilenceSeconds: 86_400, text: 'Hello.' });
    expect(await call('list_triggers', { personaId })).toMatchObject({ data: [{ id, text: 'Hello.' }] });
    await call('delete_trigger', { id });
    expect(await call('list_triggers', { personaId })).toMatchObject({ data: [] });
    expect(await call('send_message', { ...chat, text: 'hi' })).toMatchObject({
      state: 'completed',
      messages: [{ author: 'system' }, { author: 'persona', text: 're: hi' }],
    });
    expect((await call('list_messages', chat)).data).toHaveLength(3);
    expect((await call('search_memories', { ...chat, query: 'parrot' })).data[0].text).toContain('Kiwi');
    expect(JSON.stringify(await call('search_memories', { personaId }))).toMatch(/^(?!.*Kiwi).*bees/);
    expect((await call('list_personas', { search: personaId })).data).toMatchObject([
      { availability: { mode: 'online' } },
    ]);
    expect((await call('get_availability', chat)).current.mode).toBe('online');
    expect((await call('get_schedule', { personaId, days: 10 })).data).toHaveLength(10);
  });

  test("an agent lists and searches collections, and a bound key reaches only its personas'", async () => {
    const { api } = installation;
    const personaId = await api.persona();
    const collectionId = `of-${personaId}`;
    const path = `/v1/collections/${collectionId}/documents/bees.md`;
    await api.post('/v1/collections', { id: collectionId });
    await api.put(path, '# Swarms\n\nBees swarm in May.');
    await expect.poll(() => api.get(path), { timeout: 45_000 }).toMatchObject({ status: 'ready' });
    const { call } = await connect((await api.post('/v1/keys', { role: 'read', personaIds: [personaId] })).key);
    const search = { collectionId, query: 'when do bees swarm' };
    expect(await call('search_collection', search)).toMatch(/^collection_not_found/);

    await api.patch(`/v1/personas/${personaId}`, { collections: [collectionId] });
    expect((await call('list_collections')).data).toMatchObject([{ id: collectionId, documents: 1 }]);
    expect((await call('search_collection', search)).data).toMatchObject([{ document: 'bees.md', heading: 'Swarms' }]);
  });

  test('a reply that is far off is pending, and the same call collects it; a failed turn says why', async () => {
    const { api, model } = installation;
    const { call } = await connect();
    const message = { personaId: await api.persona(), userId: 'ana', text: 'hi' };
    await api.put(`/v1/personas/${message.personaId}/availability`, { mode: 'offline' });
    const first = await call('send_message', message);
    expect(first).toMatchObject({ state: 'pending', messages: [], availability: { mode: 'offline' } });
    await api.delete(`/v1/personas/${message.personaId}/availability`);
    expect(await call('send_message', { ...message, clientId: first.clientId })).toMatchObject({
      state: 'completed',
      messages: [{ text: 're: hi' }],
    });

    model.scripts.reply = () => new Raw(401);
    const { call: asChat } = await connect((await api.post('/v1/keys', { role: 'chat' })).key);
    for (const _ of ['when it fails', 'and afterwards'])
      expect(await asChat('send_message', { ...message, clientId: 'f' })).toMatchObject({
        state: 'failed',
        failure: { code: expect.stringMatching(/^model_/) },
      });
  });

  test('roles, bounds and the audit log hold as on the routes, also for approvals', async () => {
    const { api, model, receiver } = installation;
    const [personaId, other] = [await api.persona(), await api.persona()];
    const settings = { description: 'Refunds.', url: receiver.url, approval: 'operator' };
    receiver.secret = (await api.put(`/v1/personas/${personaId}/actions/refund`, settings)).secret;
    const answers = [use('refund')];
    model.scripts.reply = ({ pending }) => (pending.includes('refund') && answers.shift()) || say('ok');
    const [chatKey, adminKey] = [
      await api.post('/v1/keys', { role: 'chat', personaIds: [personaId] }),
      await api.post('/v1/keys', { role: 'admin' }),
    ];
    const [{ call: asChat }, { call: asAdmin }] = [await connect(chatKey.key), await connect(adminKey.key)];

    await asChat('send_message', { personaId, userId: 'ana', text: 'refund' });
    const [{ id }] = (await asChat('list_approvals')).data;
    expect(await asChat('decide_approval', { id, approve: true })).toMatch(/^forbidden/);
    expect(await asChat('create_persona', { displayName: 'X', seed: 'x' })).toMatch(/^forbidden/);
    expect(await asChat('get_schedule', { personaId: other })).toMatch(/^persona_not_found/);
    expect(await asAdmin('create_persona', { displayName: 'X', seed: 'x', timezone: 'Mars' })).toMatch(
      /timezone: Must be an IANA/,
    );
    expect(await asAdmin('decide_approval', { id, aprove: true })).toMatch(/aprove/);
    expect(await asAdmin('decide_approval', { id, approve: true })).toMatchObject({ decidedBy: adminKey.id });
    expect(await asAdmin('decide_approval', { id, approve: false })).toMatch(/^already_decided/);
    await receiver.events.find((request) => request.id === id);
    expect(await api.all('/v1/audit')).toContainEqual(
      expect.objectContaining({ action: 'action.approved', keyId: adminKey.id, subject: id }),
    );
  });
});

test('a wait that the gateway cuts short by stopping is pending, and the message is answered once', async () => {
  const { api, model } = installation;
  const client = new Client({ name: 'test', version: '1' });
  clients.push(client);
  await client.connect(overHttp(TEST_KEY));
  const send = async (given) => (await client.callTool({ name: 'send_message', arguments: given })).structuredContent;
  const message = { personaId: await api.persona(), userId: 'ana', text: 'take your time', waitSeconds: 600 };
  const gate = latch();
  model.scripts.reply = () => gate.opened.then(() => say('once'));
  const waiting = send(message);
  await model.calls.find(({ pending }) => pending.includes(message.text));
  const gateway = installation.member('gateway');
  gateway.child.signal('SIGTERM');
  const { state, clientId, conversationId } = await waiting;
  gate.open();
  expect([state, await gateway.child.exited]).toEqual(['pending', 0]);

  await gateway.start();
  expect(await send({ ...message, clientId })).toMatchObject({ state: 'completed' });
  expect(await api.bubbles(conversationId)).toEqual(['once']);
});

test('/mcp needs a key, refuses a foreign origin, and names a broken body', async () => {
  const { api } = installation;
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  const answers = [
    await api.raw('POST', '/mcp', ping, headers),
    await api.raw('POST', '/mcp', ping, { ...headers, authorization: 'Bearer wrong' }),
    await api.raw('POST', '/mcp', ping, { ...headers, origin: 'https://other.example' }),
    await api.raw('POST', '/mcp', '{"jsonrpc":', headers),
    await api.raw('GET', '/mcp', undefined, headers),
  ];
  expect(answers.map(({ status }) => status)).toEqual([200, 401, 403, 400, 405]);
});

test('`kith mcp` ends with its input, and prints nothing of its own', async () => {
  const child = kith(['mcp'], installation.folder, { KITH_API_KEY: TEST_KEY });
  child.process.stdin.end();
  expect([await child.exited, child.output]).toEqual([0, '']);
});
