import { KithClient } from '@kith/client';
import { KithEvent } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { latch, NEVER } from '@kith/testkit';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';

let kith: Installation;
let webhookId;
beforeAll(async () => {
  kith = await Installation.launch();
  webhookId = await kith.api.subscribe(kith.receiver);
});
beforeEach(() => kith.model.reset());
afterAll(() => kith?.remove());

async function expectReceived(conversationId, events) {
  const { api, receiver } = kith;
  expect(await api.withoutDropped(webhookId, receiver.of(conversationId))).toEqual(
    await api.withoutDropped(webhookId, events),
  );
}

test('a message comes back as signed events, in order', async () => {
  const { api, receiver, model } = kith;
  model.scripts.reply = () => ({ messages: ['hey you', 'how was it?'] });
  const personaId = await api.persona({ pace: 'brisk', disclosure: 'message' });
  const posted = await api.raw('POST', '/v1/messages', {
    personaId,
    userId: 'ana',
    text: 'hi',
    clientId: 'c1',
    metadata: { chat: 7 },
  });
  expect(posted.status).toBe(202);
  const { id, conversationId, turnId } = posted.body;
  await receiver.settled(id);

  const events = await api.events(conversationId);
  expect(events.map(({ type, data }) => [type, data.kind ?? data.text].filter(Boolean).join(' '))).toEqual([
    'message.received hi',
    'message.sent disclosure',
    'message.read',
    'typing.started',
    'message.sent hey you',
    'typing.started',
    'message.sent how was it?',
    'turn.completed',
  ]);
  for (const event of events) {
    expect(KithEvent.parse(event)).toEqual(event);
    expect(event.data).toMatchObject({ personaId, userId: 'ana', turnId, trigger: 'message', metadata: { chat: 7 } });
  }
  expect(events.at(-1).data).toMatchObject({ outcome: 'replied', messageIds: [id], clientIds: ['c1'] });
  await expectReceived(conversationId, events);
  expect(Date.parse(events[2].timestamp)).toBeGreaterThanOrEqual(Date.parse(posted.body.expectedAt));
  expect(Date.parse(events[4].timestamp)).toBeGreaterThanOrEqual(
    Date.parse(events[3].timestamp) + events[3].data.durationMs,
  );
  expect(model.named('reply')).toHaveLength(1);
});

test("a second message's prompt holds the first exchange and the seed's facts", async () => {
  const { api, receiver, model } = kith;
  model.scripts.profile = () => ({
    biography: 'A florist.',
    facts: [{ text: 'Mina has a cat called Miso.', topics: ['pets'] }],
  });
  const personaId = await api.persona();
  await receiver.events.find(({ type, data }) => type === 'persona.ready' && data.personaId === personaId);
  await receiver.settled((await api.say(personaId, 'I moved to Porto')).id);
  const second = await api.say(personaId, 'any cats?');
  await receiver.settled(second.id);

  const { prompt, body } = model.named('reply')[1];
  expect(prompt).toMatch(/"I moved to Porto".*"re: I moved to Porto".*cat called Miso.*"any cats\?"/s);
  const { trace } = await api.get(`/v1/turns/${second.turnId}`);
  expect(trace.find(({ name }) => name === 'turn.drafted').data).toMatchObject({
    prompt: body.messages,
    usage: { inputTokens: 100 },
  });
});

test('a clientId posted many times at once gets one reply', async () => {
  const { api, receiver } = kith;
  const personaId = await api.persona();
  const [first, ...repeats] = await Promise.all(
    Array.from({ length: 8 }, () => api.say(personaId, 'once', { clientId: 'same' })),
  );
  await receiver.settled(first.id);
  repeats.push(await api.say(personaId, 'once', { clientId: 'same' }));
  for (const repeat of repeats) expect(repeat).toEqual(first);
  await receiver.settled((await api.say(personaId, 'next')).id);
  expect(await api.bubbles(first.conversationId)).toEqual(['re: once', 're: next']);
});

/** Writes to a persona during an override that soon ends. If it has ended before the message, a longer one is tried. */
async function sayDuringOverride(ms = 1000) {
  const { api, receiver } = kith;
  const personaId = await api.persona();
  const until = new Date(Date.now() + ms).toISOString();
  await api.raw('PUT', `/v1/personas/${personaId}/availability`, { mode: 'offline', until });
  const { id, availability } = await api.say(personaId, 'there?');
  const { timestamp } = await receiver.settled(id);
  return availability.mode === 'offline' ? { until, answeredAt: timestamp } : sayDuringOverride(2 * ms);
}

test('an offline persona answers when its override ends, or is lifted', async () => {
  const { api, receiver } = kith;
  const lifted = await api.persona();
  await api.put(`/v1/personas/${lifted}/availability`, { mode: 'offline', reason: 'flying' });
  const second = await api.say(lifted, 'there?');
  expect(second).toMatchObject({
    expectedAt: null,
    availability: { mode: 'offline', reason: 'flying', source: 'manual' },
  });

  const { until, answeredAt } = await sayDuringOverride();
  expect(answeredAt >= until).toBe(true);
  expect(await api.bubbles(second.conversationId)).toEqual([]);
  await api.delete(`/v1/personas/${lifted}/availability`);
  await receiver.settled(second.id);
  expect(await api.bubbles(second.conversationId)).toEqual(['re: there?']);
});

test('the stream gives the same events, and Last-Event-ID resumes it', async () => {
  const { api, receiver } = kith;
  const personaId = await api.persona();
  const { id: conversationId } = await api.post('/v1/conversations', { personaId, userId: 'ana' });
  const opened = latch();
  const posted = opened.opened.then(() => api.say(personaId, 'streamed'));
  const streamed = [];
  for await (const event of new KithClient({ url: api.url, apiKey: TEST_KEY }).stream({
    conversationId,
    onConnection: opened.open,
  })) {
    streamed.push(event);
    if (event.type === 'turn.completed') break;
  }
  await receiver.settled((await posted).id);
  await expectReceived(conversationId, streamed);

  const { nextCursor } = await api.get(`/v1/events?conversationId=${conversationId}&limit=2`);
  for (const lastId of [nextCursor, streamed[1].id]) {
    const headers = { authorization: `Bearer ${TEST_KEY}`, 'last-event-id': lastId };
    const response = await fetch(`${api.url}/v1/events/stream?conversationId=${conversationId}`, { headers });
    let text = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (/turn\.completed.*\n\n$/s.test(text)) break;
    }
    expect([...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data))).toEqual(streamed.slice(2));
  }
});

test('the logs hold no text and no secret', async () => {
  await kith.receiver.settled((await kith.api.say(await kith.api.persona(), 'my private words')).id);
  for (const secret of ['my private words', TEST_KEY, kith.receiver.secret]) expect(kith.output).not.toContain(secret);
});

test('kill -9 between the 202 and the reply, then a restart, gives one reply', async () => {
  const { api, receiver, model } = kith;
  const personaId = await api.persona();
  model.scripts.reply = () => NEVER;
  const posted = await api.say(personaId, 'still there?', { clientId: 'k9' });
  await model.calls.find(({ name }) => name === 'reply');
  await kith.end('SIGKILL');
  model.reset();
  await kith.start();

  expect(await api.say(personaId, 'still there?', { clientId: 'k9' })).toEqual(posted);
  await receiver.settled(posted.id);
  await receiver.settled((await api.say(personaId, 'good')).id);
  expect(await api.bubbles(posted.conversationId)).toEqual(['re: still there?', 're: good']);
});

test('SIGTERM lets a model call finish, and a restart sends its reply', async () => {
  const { api, receiver, model } = kith;
  const call = latch();
  model.scripts.reply = () => call.opened.then(() => ({ messages: ['made it'] }));
  const posted = await api.say(await api.persona(), 'hello');
  await model.calls.find(({ name }) => name === 'reply');
  const ended = kith.end('SIGTERM');
  await kith.member('response').child.line(/Stopping/);
  call.open();
  expect(await ended).toEqual(kith.members.map(() => 0));

  await kith.start();
  await receiver.settled(posted.id);
  expect(await api.bubbles(posted.conversationId)).toEqual(['made it']);
  expect(model.named('reply')).toHaveLength(1);
});

test('a model call that outlasts the shutdown deadline is handed back', async () => {
  const { api, receiver, model } = kith;
  const worker = kith.member('response');
  await worker.child.end('SIGTERM');
  await worker.start({ KITH_SHUTDOWN_SECONDS: '1' });
  model.scripts.reply = () => NEVER;
  const posted = await api.say(await api.persona(), 'slow');
  await model.calls.find(({ name }) => name === 'reply');
  expect(await worker.child.end('SIGTERM')).toBe(0);
  expect(worker.child.output).toContain('handed back');

  model.reset();
  await worker.start();
  await receiver.settled(posted.id);
  expect(await api.bubbles(posted.conversationId)).toEqual(['re: slow']);
});
