// In the fleet suite, five processes export protobuf to the real OpenTelemetry Collector, which hands the spans on.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { say, use } from '@kith/fixtures/acting';
import { Api, TEST_KEY } from '@kith/fixtures/api';
import { upload } from '@kith/fixtures/files';
import { Installation } from '@kith/fixtures/installation';
import { TEST_MODE } from '@kith/fixtures/mode';
import { latch, NEVER, Raw, Receiver, SpanReceiver, ThrowawayCollector, transcribing, voiceNote } from '@kith/testkit';
import { ToolServer } from '@kith/testkit/tool-server';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';

const isFleet = TEST_MODE === 'fleet';
/** Every text, user id and secret of these tests has this word, which no span may have. */
const PRIVATE = 'quince';
const CALLER_SPAN = 'b7ad6b7169203331';

let sink;
let collector;
let installation;
let api;
let model;
let receiver;
let personaId;

beforeAll(async () => {
  sink = await SpanReceiver.start();
  collector = isFleet ? await ThrowawayCollector.start(sink.server.origin) : undefined;
  installation = await Installation.launch({
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector?.url ?? sink.server.origin,
      OTEL_EXPORTER_OTLP_PROTOCOL: isFleet ? undefined : 'http/json',
      OTEL_RESOURCE_ATTRIBUTES: 'deployment.environment.name=test',
      OTEL_BSP_SCHEDULE_DELAY: '20',
      KITH_MODEL_KEY: `${PRIVATE}-key`,
    },
    config: () => ({ models: { transcription: 'custom/ears' }, sampling: { conversation: { temperature: 0.5 } } }),
  });
  ({ api, model, receiver } = installation);
  await api.subscribe(receiver, {
    url: `${receiver.url}/${PRIVATE}?key=${PRIVATE}`,
    events: ['message.sent', 'room.message.sent'],
  });
  personaId = await api.persona({ seed: `Mina grows ${PRIVATE}.` });
});

afterEach(() => {
  const exported = sink.requests.map(({ body }) => body).join();
  for (const word of [PRIVATE, TEST_KEY, receiver.secret]) expect(exported).not.toContain(word);
  model.reset();
  receiver.reset();
});

afterAll(() => Promise.all([installation?.remove(), collector?.remove(), sink.server.stop()]));

const newId = () => randomBytes(16).toString('hex');
const parentOf = (traceId, flags = '01') => `00-${traceId}-${CALLER_SPAN}-${flags}`;

/** Posts a message in a new trace, from a new user unless the body names one. */
async function post(body = {}, { path = '/v1/messages', through = api, flags = '01', headers = {} } = {}) {
  const traceId = newId();
  const message = { userId: `${PRIVATE}-${newId()}`, text: `${PRIVATE} jam`, ...body };
  if (path === '/v1/messages') message.personaId ??= personaId;
  const answer = await through.raw('POST', path, message, { traceparent: parentOf(traceId, flags), ...headers });
  expect(answer.status).toBe(202);
  return { ...answer.body, traceId, userId: message.userId };
}

const spanOf = (traceId, name) => sink.spans.find((span) => span.traceId === traceId && span.name === name);
const hookOf = ({ turnId }) => receiver.requests.find(({ event }) => event.data.turnId === turnId);
const traceOf = ({ headers }) => headers.traceparent.split('-')[1];
const spanOfRequest = ({ headers }) => sink.spans.find(({ spanId }) => spanId === headers.traceparent.split('-')[2]);

/** Gives the span of a request that Kith sent, and before it all its ancestors that are Kith's. */
async function pathTo(request) {
  const path = [await spanOfRequest(request)];
  while (path[0].parentSpanId && path[0].parentSpanId !== CALLER_SPAN)
    path.unshift(await sink.spans.find(({ spanId }) => spanId === path[0].parentSpanId));
  return path;
}

const namesOf = (spans) => spans.map(({ name }) => name);

test("one trace runs from the caller through each worker to the webhook, across a restart and Redis's loss", async () => {
  const gateway = installation.member('gateway');
  const slow = await api.persona({ pace: 'brisk' });
  await api.patch(`/v1/personas/${slow}`, { paused: true });
  await gateway.child.end();
  // Only the flush at shutdown can export the request's span.
  await gateway.start({ OTEL_BSP_SCHEDULE_DELAY: '3600000' });
  const sent = await post({ personaId: slow }, { headers: { tracestate: 'shop=a1' } });
  expect(await gateway.child.end('SIGTERM')).toBe(0);
  await installation.redis?.down();
  await installation.redis?.up();
  await gateway.start();
  model.scripts.reply = () => say('a', `${PRIVATE}!`);
  await api.patch(`/v1/personas/${slow}`, { paused: false });

  const hook = await receiver.requests.find(({ event }) => event.data.text === `${PRIVATE}!`);
  expect([traceOf(hook), hook.headers.tracestate]).toEqual([sent.traceId, 'shop=a1']);
  const [request, send, webhook] = await pathTo(hook);
  const [recall, draft, call] = await Promise.all(
    ['recall', 'draft', 'chat scripted'].map((name) => spanOf(sent.traceId, name)),
  );
  const ids = { 'kith.conversation.id': sent.conversationId, 'kith.turn.id': sent.turnId, 'kith.persona.id': slow };
  expect(request).toMatchObject({
    name: 'POST /v1/messages',
    kind: 'server',
    parentSpanId: CALLER_SPAN,
    attributes: { ...ids, 'http.route': '/v1/messages', 'http.response.status_code': 202 },
    resource: { 'deployment.environment.name': 'test' },
  });
  for (const step of [recall, draft, send])
    expect(step).toMatchObject({ kind: 'consumer', parentSpanId: request.spanId, attributes: ids, failed: false });
  expect(call).toMatchObject({ kind: 'client', parentSpanId: draft.spanId });
  expect(call.attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'custom',
    'gen_ai.request.model': 'scripted',
    'gen_ai.request.temperature': 0.5,
    'gen_ai.conversation.id': sent.conversationId,
    'gen_ai.usage.input_tokens': 100,
    'gen_ai.usage.output_tokens': 20,
    'server.port': model.server.port,
  });
  expect(webhook.attributes).toMatchObject({ 'kith.event.id': hook.event.id, 'http.response.status_code': 204 });
  expect([request, recall, draft, send, webhook].map(({ resource }) => resource['service.name'])).toEqual(
    ['gateway', 'memory-worker', 'response-worker', 'delivery-worker', 'delivery-worker'].map((role) =>
      isFleet ? `kith-${role}` : 'kith',
    ),
  );
});

test('thirty turns at once, which share transactions, each stay in their own trace', async () => {
  const users = (await Promise.all(Array.from({ length: 30 }, () => post()))).map(({ userId }) => ({ userId }));
  await receiver.events.until((events) => events.length >= 30);
  // A first message makes its conversation, so it is the second ones that share the most.
  for (const sent of await Promise.all(users.map((user) => post(user)))) {
    const path = await pathTo(await hookOf(sent));
    expect(namesOf(path)).toEqual(['POST /v1/messages', 'draft', 'POST']);
    for (const span of [...path.slice(0, 2), await spanOf(sent.traceId, 'recall')])
      expect(span).toMatchObject({ traceId: sent.traceId, links: [], attributes: { 'kith.turn.id': sent.turnId } });
    expect((await spanOf(sent.traceId, 'chat scripted')).attributes['gen_ai.conversation.id']).toBe(
      sent.conversationId,
    );
  }
});

test('a turn stays in the trace of its first message and links to the others, also after waiting behind a turn', async () => {
  const gates = [];
  model.scripts.reply = () => {
    gates.push(latch());
    return gates.at(-1).opened.then(() => say(PRIVATE));
  };
  const first = await post();
  const sent = [first];
  // Each message makes the draft stale, until the turn is out of rewrites.
  while (sent.at(-1).turnId === first.turnId) {
    gates.at(-1)?.open();
    await expect.poll(() => gates.length).toBe(sent.length);
    sent.push(await post({ userId: first.userId }));
  }
  model.reset();
  gates.at(-1).open();
  const behind = sent.pop();
  const [, draft] = await pathTo(await hookOf(first));
  expect(draft).toMatchObject({ traceId: first.traceId, links: sent.slice(1).map(({ traceId }) => traceId) });
  expect(draft.links).not.toEqual([]);
  expect(traceOf(await hookOf(behind))).toBe(behind.traceId);
});

test('failed calls and their retries stay in the trace, with a code for the error, and the log names the trace', async () => {
  const refusals = [new Raw(503, { error: { message: `No ${PRIVATE} today` } })];
  model.scripts.reply = () => refusals.pop() ?? say(PRIVATE);
  receiver.respond = () => (receiver.requests.items.length === 1 ? new Raw(500, PRIVATE) : new Raw(204));
  const { traceId } = await post();
  await receiver.events.find(Boolean);
  expect(await Promise.all(receiver.requests.items.map(spanOfRequest))).toMatchObject([
    { traceId, failed: true, attributes: { 'error.type': '500' } },
    { traceId, failed: false, attributes: { 'http.request.resend_count': 1 } },
  ]);
  const call = await sink.spans.find((span) => span.traceId === traceId && span.failed && span.name !== 'POST');
  expect(call).toMatchObject({ name: 'chat scripted', attributes: { 'error.type': 'model_unavailable' } });
  const logged = await installation.member('response').child.line(new RegExp(traceId));
  expect(JSON.parse(logged)).toMatchObject({ msg: 'A model call failed', trace_id: traceId });
});

test("an action's request, and the replies of a room's personas, are in the trace of the message", async () => {
  const [ada, bo] = [await api.persona({ displayName: 'Ada' }), await api.persona({ displayName: 'Bo' })];
  await api.put(`/v1/personas/${ada}/actions/pick`, { description: 'Picks.', url: `${receiver.url}/${PRIVATE}` });
  await api.post('/v1/rooms', { id: 'orchard', personaIds: [ada, bo] });
  const answers = [use('pick'), say(`Bo, a ${PRIVATE} for you`), say('thanks')];
  model.scripts.reply = () => answers.shift();
  const { traceId } = await post({ mentions: [ada] }, { path: '/v1/rooms/orchard/messages' });

  const call = await pathTo(await receiver.requests.find(({ event }) => event.type === 'action.call'));
  expect(namesOf(call)).toEqual(['POST /v1/rooms/{id}/messages', 'draft', 'act', 'POST']);
  expect(call[2]).toMatchObject({ traceId, attributes: { 'gen_ai.tool.name': 'pick' } });
  const relayed = await pathTo(await receiver.requests.find(({ event }) => event.data.text === 'thanks'));
  expect(relayed.map(({ attributes }) => attributes['kith.persona.id'])).toEqual([undefined, ada, bo, undefined]);
  expect(relayed[0].traceId).toBe(traceId);
});

test('a turn that no message began has a trace of its own, with a link to the request that planned it', async () => {
  const sent = await post();
  await hookOf(sent);
  const traceId = newId();
  const opener = { instruction: PRIVATE, at: new Date().toISOString() };
  const path = `/v1/conversations/${sent.conversationId}/openers`;
  const { body } = await api.raw('POST', path, opener, { traceparent: parentOf(traceId) });
  const spans = await pathTo(await hookOf(body));
  expect(namesOf(spans)).toEqual(['open', 'draft', 'POST']);
  expect(spans[0].links).toEqual([traceId]);
});

test.each([
  ['a chat', 'conversationId', 'POST /v1/triggers'],
  ['a persona', 'personaId', 'fan_out'],
])('the turn of a trigger on %s has a trace of its own, with a link to what set it', async (_, target, setBy) => {
  const own = await api.persona();
  const sent = { personaId: own, ...(await post({ personaId: own })) };
  await hookOf(sent);
  const trigger = await api.post('/v1/triggers', { [target]: sent[target], instruction: PRIVATE, at: new Date() });
  const spans = await pathTo(await receiver.requests.find(({ event }) => event.data.triggerId === trigger.id));
  expect(namesOf(spans)).toEqual(['trigger', 'draft', 'POST']);
  expect(spans[0].links).toHaveLength(1);
  await spanOf(spans[0].links[0], setBy);
});

test("a silence trigger has a trace of its own, with a link to the user's last message", async () => {
  const own = await api.persona();
  await api.post('/v1/triggers', { personaId: own, instruction: PRIVATE, afterSilenceSeconds: 1, ifBusy: 'drop' });
  const { traceId } = await post({ personaId: own });
  const span = await sink.spans.find(({ name, links }) => name === 'trigger' && links.includes(traceId));
  expect(span.traceId).not.toBe(traceId);
});

test('a recording is heard in the trace of its message, and so is the turn that waited for it', async () => {
  model.scripts.transcription = transcribing();
  const { id: fileId } = await upload(api, voiceNote(`${PRIVATE} pie`), { name: `${PRIVATE}.ogg` });
  const sent = await post({ attachments: [{ fileId }] });
  const path = await pathTo(await hookOf(sent));
  expect([path[0].traceId, ...namesOf(path)]).toEqual([sent.traceId, 'POST /v1/messages', 'draft', 'POST']);
  const perceive = await spanOf(sent.traceId, 'perceive');
  expect(perceive).toMatchObject({ parentSpanId: path[0].spanId, failed: false });
  expect(await spanOf(sent.traceId, 'transcription ears')).toMatchObject({ parentSpanId: perceive.spanId });
  expect(model.named('reply').at(-1).prompt).toContain(`${PRIVATE} pie`);
});

test("a tool's call is in the trace of the message, and its server gets the traceparent", async () => {
  const work = () => ({ content: [{ type: 'text', text: `One ${PRIVATE}` }] });
  const server = await new ToolServer((mcp) => mcp.registerTool('pick', { description: PRIVATE }, work)).start();
  onTestFinished(() => server.stop());
  await api.put('/v1/tool-servers/orchard', { url: `${server.url}?${PRIVATE}`, headers: { 'x-key': PRIVATE } });
  const own = await api.persona();
  await api.put(`/v1/personas/${own}/actions/pick`, { tool: { server: 'orchard', name: 'pick' }, approval: 'none' });
  const answers = [use('pick'), say(PRIVATE)];
  model.scripts.reply = () => answers.shift();
  const sent = await post({ personaId: own });
  expect(traceOf(await hookOf(sent))).toBe(sent.traceId);
  const path = await pathTo(server.arrivals.find(({ rpc }) => rpc === 'tools/call'));
  expect(namesOf(path)).toEqual(['POST /v1/messages', 'draft', 'act', 'POST']);
  expect(path.slice(2)).toMatchObject([
    { traceId: sent.traceId, attributes: { 'gen_ai.tool.name': 'pick' } },
    { failed: false, attributes: { 'server.port': server.port, 'http.response.status_code': 200 } },
  ]);
  expect(model.named('reply').at(-1).prompt).toContain(`One ${PRIVATE}`);
});

test('a batch of events is in the trace of its last event, and links to the others', async () => {
  const batches = await Receiver.start();
  onTestFinished(() => batches.server.stop());
  const paused = await api.persona();
  await api.patch(`/v1/personas/${paused}`, { paused: true });
  await api.subscribe(batches, { batched: true, events: ['message.received'], personaIds: [paused] });
  const held = latch();
  batches.respond = () => held.opened.then(() => new Raw(204));
  const user = { personaId: paused, userId: (await post({ personaId: paused })).userId };
  await batches.requests.find(Boolean);
  const [second, third] = [await post(user), await post(user)];
  held.open();
  expect(await spanOfRequest(await batches.requests.find(({ events }) => events.length === 2))).toMatchObject({
    traceId: third.traceId,
    links: [second.traceId],
    attributes: { 'kith.event.count': 2 },
  });
});

test('a key decides whether its turn is sampled, and a browser token only gets a link', async () => {
  const unsampled = await post({}, { flags: '00' });
  expect((await hookOf(unsampled)).headers.traceparent).toMatch(new RegExp(`^00-${unsampled.traceId}-\\w{16}-00$`));

  const userId = `${PRIVATE}-browser`;
  const through = new Api(api.url, (await api.post('/v1/tokens', { userId })).token);
  const sent = await post({ userId }, { through, headers: { tracestate: `mine=${PRIVATE}` } });
  const [request] = await pathTo(await hookOf(sent));
  expect(request.traceId).not.toBe(sent.traceId);
  expect(request.links).toEqual([sent.traceId]);
  expect(sink.spans.items.filter(({ traceId }) => traceId === unsampled.traceId)).toEqual([]);
});

test('bad trace headers are ignored, and a path, a query or a refused body is in no span', async () => {
  for (const traceparent of [PRIVATE, parentOf('0'.repeat(32)), parentOf(newId()).repeat(200)]) {
    const hook = await hookOf(await post({}, { headers: { traceparent, tracestate: `a=${PRIVATE}` } }));
    expect(traceparent).not.toContain(traceOf(hook));
    expect(hook.headers.tracestate).toBeUndefined();
  }
  const sent = await post({}, { headers: { tracestate: `a=${PRIVATE.repeat(2000)}` } });
  const hook = await hookOf(sent);
  expect([traceOf(hook), hook.headers.tracestate]).toEqual([sent.traceId, undefined]);

  const traceId = newId();
  await api.raw('PUT', `/v1/users/${PRIVATE}?${PRIVATE}=1`, { [PRIVATE]: 1 }, { traceparent: parentOf(traceId) });
  const refused = await spanOf(traceId, 'PUT /v1/users/{userId}');
  expect(refused).toMatchObject({ failed: false, attributes: { 'http.response.status_code': 400 } });
});

test('a tool of the MCP server continues the trace of its caller', async () => {
  const traceId = newId();
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'list_personas', arguments: {} } };
  const accept = 'application/json, text/event-stream';
  await api.raw('POST', '/mcp', call, { accept, 'content-type': 'application/json', traceparent: parentOf(traceId) });
  await spanOf(traceId, 'GET /v1/personas');
});

// This test leaves Kith stopped, so it comes last.
test.skipIf(isFleet)('a collector that hangs is told once, and delays neither a turn nor the stop', async () => {
  const gateway = installation.member('gateway');
  await gateway.child.end();
  const dotEnv = [
    'OTEL_EXPORTER_OTLP_TIMEOUT=100',
    'OTEL_EXPORTER_OTLP_HEADERS=x-team=a%20b',
    'OTEL_SERVICE_NAME=shop',
    'OTEL_TRACES_SAMPLER=parentbased_traceidratio',
    'OTEL_TRACES_SAMPLER_ARG=0',
  ];
  writeFileSync(join(installation.folder, '.env'), dotEnv.join('\n'));
  sink.fault = NEVER;
  await gateway.start();
  for (let turns = 0; turns < 3; turns++) {
    const before = sink.requests.length;
    await hookOf(await post());
    await expect.poll(() => sink.requests.length).toBeGreaterThan(before);
  }
  await gateway.child.line(/Spans cannot be exported/);
  expect(gateway.child.output.match(/Spans cannot be exported/g)).toHaveLength(1);
  sink.fault = undefined;
  await expect
    .poll(() => post().then(() => gateway.child.output), { interval: 500 })
    .toContain('Spans are exported again');
  expect((await hookOf(await post({}, { headers: { traceparent: '' } }))).headers.traceparent).toMatch(/-00$/);

  await gateway.child.end();
  sink.fault = NEVER;
  await gateway.start({ OTEL_EXPORTER_OTLP_TIMEOUT: '3600000' });
  await hookOf(await post());
  expect(await gateway.child.end('SIGTERM')).toBe(0);
  expect(gateway.child.output).toContain('The last spans were not exported in time');
  expect(sink.requests.at(-1).headers['x-team']).toBe('a b');
  expect(sink.requests.at(-1).body).toContain('{"key":"service.name","value":{"stringValue":"shop"}}');
});
