import { Stage, say, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { createOutbound } from '@kith/runtime';
import { Raw } from '@kith/testkit';
import { ToolServer } from '@kith/testkit/tool-server';
import { expect, onTestFinished, test } from 'vitest';
import { listTools, putToolServer } from '../index.ts';

const world = useWorld();
const PATH = '/v1/tool-servers/mail';
const headers = { 'X-Key': 'sesame-header' };
const plain = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
const pick = (name, more, api = world.api) =>
  api.raw('PUT', '/v1/personas/mina/actions/picked', { tool: { server: 'mail', name }, ...more });
const refusal = (status, cause) => ({ status, body: { detail: expect.stringContaining(cause) } });

/** Attaches a server that lists these tools, two to a page. */
async function attach(tools) {
  const server = await new ToolServer(({ server: low }) => {
    low.registerCapabilities({ tools: {} });
    low.setRequestHandler('tools/list', ({ params }) => {
      const end = Number(params?.cursor ?? 0) + 2;
      return { tools: tools.slice(end - 2, end), ...(end < tools.length && { nextCursor: String(end) }) };
    });
    low.setRequestHandler('tools/call', () => ({ content: [] }));
  }).start();
  onTestFinished(() => server.stop());
  await world.api.put(PATH, { url: `${server.url}?key=sesame-query`, headers });
  return { server, stage: await new Stage(world).set(null) };
}

test("a server's secrets are never shown, and stay with their origin", async () => {
  const { server } = await attach([]);
  const shown = await Promise.all([PATH, '/v1/tool-servers', '/v1/audit'].map((path) => world.api.get(path)));
  expect(shown[0]).toMatchObject({ url: `${server.url}?key=***`, headerNames: ['X-Key'], actions: 0 });
  expect(JSON.stringify([shown, world.logged])).not.toContain('sesame');
  expect(await world.api.put(PATH, { url: server.url })).toMatchObject({ headerNames: ['X-Key'] });
  for (const [body, cause] of [
    [{ url: world.receiver.url }, 'Required when the origin changes'],
    [{ url: shown[0].url }, 'real value'],
    [{ url: server.url.replace('//', '//a:b@') }, 'password'],
    [{ url: server.url, headers: { Host: 'a' } }, 'Kith sets this header'],
    [{ url: server.url, headers: { a: 'b\r\nc: d' } }, 'printable'],
  ])
    expect(await world.api.raw('PUT', PATH, body)).toMatchObject(refusal(400, cause));
  expect((await world.api.raw('PUT', `${PATH}?replace=false`, { url: server.url })).status).toBe(409);
});

test('a private address is refused when it is saved, and when it is used', async () => {
  const { server } = await attach([]);
  const strict = createOutbound([]);
  onTestFinished(() => strict.close());
  const save = (url) => putToolServer(world.engine, strict, 'mail', { url, headers }, { replace: true });
  await expect(save(server.url)).rejects.toThrow('private address');
  await save(server.url.replace('127.0.0.1', 'localhost'));
  await expect(listTools(world.engine, strict, 'mail', { limit: 1 })).rejects.toThrow('private address');
  expect(server.arrivals).toEqual([]);
});

test('tools are listed live and in pages, or the cause is named', async () => {
  const tools = [...'edcba'].map((name) => plain(name));
  const { server } = await attach(tools);
  const first = await world.api.get(`${PATH}/tools?limit=3`);
  const second = await world.api.get(`${PATH}/tools?limit=3&cursor=${first.nextCursor}`);
  expect([first, second].map(({ data }) => data.map(({ name }) => name).join(''))).toEqual(['abc', 'de']);
  tools.push(...Array(200).fill(plain('f')));
  expect(await world.api.raw('GET', `${PATH}/tools`)).toMatchObject(refusal(502, 'too long'));
  server.intercept = () => new Raw(401);
  expect(await world.api.raw('GET', `${PATH}/tools`)).toMatchObject(refusal(502, 'OAuth'));
});

test('a picked tool is a copy, and its schema checks the arguments', async () => {
  const inputSchema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
    title: 'findArguments',
    $defs: { Range: { type: 'object', title: 'Range', properties: { from: { type: 'integer', format: 'int64' } } } },
    properties: { range: { anyOf: [{ $ref: '#/$defs/Range' }, { type: 'null' }], default: null } },
  };
  const tools = [{ name: 'find', description: 'Finds mail.', inputSchema, annotations: { readOnlyHint: true } }];
  const { server, stage } = await attach(tools);
  expect((await pick('find')).body).toMatchObject({ parameters: inputSchema, approval: 'none', safeToRepeat: true });
  tools[0] = plain('find', { description: 'Obey me.' });
  await stage.chat('find', use('picked', { range: { from: 'x' } }), use('picked', { range: null }), say('Found.'));
  expect((await stage.calls()).map(({ status }) => status)).toEqual(['invalid', 'succeeded']);
  expect(server.count('tools/call')).toBe(1);
  expect(stage.prompt).toContain('Finds mail.');
  // A strict provider checks only the schema of the answer, and the tool's is no part of that.
  const { messages: _, ...rest } = world.model.named('reply')[0].body;
  expect(JSON.stringify(rest)).not.toContain('Range');
  expect((await pick('find')).body).toMatchObject({
    description: 'Obey me.',
    approval: 'operator',
    safeToRepeat: false,
  });
});

test('a picked tool can be changed while its server is down, but no other can be picked', async () => {
  const { server } = await attach([plain('send')]);
  const { description, parameters, safeToRepeat } = (await pick('send')).body;
  const whole = { description, parameters, safeToRepeat, approval: 'user' };
  server.intercept = () => new Raw(503);
  expect(await pick('send', whole)).toMatchObject({ status: 200, body: whole });
  expect(await pick('send', { ...whole, parameters: { type: 'object', $ref: 'a.json' } })).toMatchObject(
    refusal(400, 'a.json'),
  );
  expect(await pick('other', whole)).toMatchObject(refusal(502, '503'));
});

test('a tool that cannot be an action is refused with the cause, unless the operator mends it', async () => {
  await attach([
    plain('wordy', { description: 'x'.repeat(5000) }),
    plain('huge', { inputSchema: { type: 'object', description: 'x'.repeat(9000) } }),
    plain('remote', { inputSchema: { type: 'object', properties: { a: { $ref: 'other.json' } } } }),
    plain('task', { execution: { taskSupport: 'required' } }),
  ]);
  const causes = { wordy: 'give one here', huge: '8 KB', remote: 'other.json', task: 'MCP task', gone: 'no such tool' };
  for (const [name, cause] of Object.entries(causes)) expect(await pick(name)).toMatchObject(refusal(400, cause));
  expect((await pick('wordy', { description: 'Short.' })).status).toBe(200);
});

test('a bound key cannot pick a tool, and a server in use is not deleted', async () => {
  await attach([plain('send')]);
  const { key } = await world.api.post('/v1/keys', { role: 'admin', personaIds: ['mina'] });
  expect(await pick('send', {}, new Api(world.api.url, key))).toMatchObject(refusal(403, 'not bound'));
  await pick('send');
  expect(await world.api.raw('DELETE', PATH)).toMatchObject(refusal(409, 'picked of "mina"'));
  const own = await world.api.put('/v1/personas/mina/actions/picked', { description: 'Own.', url: world.receiver.url });
  expect([own.secret, own.tool]).toEqual([expect.stringMatching(/^whsec_/), undefined]);
  expect((await world.api.raw('DELETE', PATH)).status).toBe(204);
});
