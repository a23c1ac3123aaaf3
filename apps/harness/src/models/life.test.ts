// A persona's life on real servers. The model is tiny, so these tests hold Kith to its guarantees and the model to nothing.
import { Activity, KithEvent } from '@kith/contracts';
import { Installation } from '@kith/fixtures/installation';
import { Raw, Receiver } from '@kith/testkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Relay } from './relay.ts';
import { MODEL, SERVERS } from './servers.ts';
import { TEXTS } from './texts.ts';

const PATIENCE_MS = 900_000;
/** The failures that are the model's own. Any other is a fault between Kith and the server. */
const UNUSABLE = /^model_(invalid_output|truncated|empty)$/;
/** A control token, the answer's own JSON or a speaker's label. */
const LEAK = /<\|\w+\|>|^\{\s*"\w+":|"crisis":\s*(true|false)|^(Mina|Assistant): /;
const brief = (maxTokens) => ({ temperature: 0.3, maxTokens });

describe.each(SERVERS)('$name', ({ preset, start }) => {
  let server, relay, kith, api;
  beforeAll(async () => {
    server = await start();
    relay = new Relay(server.origin);
    await relay.server.start();
    kith = await Installation.launch({
      env: { KITH_MODEL: `real/${MODEL}`, KITH_MODEL_URL: undefined },
      config: () => ({
        providers: { real: { preset, url: relay.url, contextTokens: 4096, concurrency: 1, timeoutSeconds: 600 } },
        sampling: {
          initialization: brief(200),
          schedule: brief(200),
          conversation: brief(100),
          memoryExtraction: brief(150),
        },
      }),
    });
    api = kith.api;
    await api.subscribe(kith.receiver);
  });
  afterAll(async () => {
    await kith?.remove();
    await Promise.all([relay?.server.stop(), server?.stop()]);
  });

  /** Waits for the webhook that ends a piece of work. Gives whether it went well. */
  async function ended(good, bad, matches = () => true) {
    const { type, data } = await kith.receiver.events.find(
      (event) => [good, bad].includes(event.type) && matches(event.data),
      PATIENCE_MS,
    );
    if (type === bad) expect(data.code).toMatch(UNUSABLE);
    return type === good;
  }

  /** Gives the bubbles of a turn, once it has ended. A turn that fails has sent none. */
  async function bubblesOf({ turnId }) {
    const completed = await ended('turn.completed', 'turn.failed', (data) => data.turnId === turnId);
    const bubbles = kith.receiver.events.items.flatMap(({ type, data }) =>
      type === 'message.sent' && data.turnId === turnId && !data.kind ? data.text : [],
    );
    if (!completed) expect(bubbles).toEqual([]);
    expect(bubbles.filter((bubble) => LEAK.test(bubble))).toEqual([]);
    return bubbles;
  }

  /** A tiny model may leave the chat for no reason, and the next message would wait for it. */
  async function say(text, userId = 'ana') {
    const receipt = await api.say('mina', text, { userId });
    await api.put(`/v1/conversations/${receipt.conversationId}/availability`, { mode: 'online' });
    return { ...receipt, bubbles: await bubblesOf(receipt) };
  }

  const asked = (name) => relay.exchanges.filter((exchange) => exchange.name === name);
  const routine = [
    { start: '09:00', end: '17:00', activity: 'work', title: 'the shop' },
    { start: '23:00', end: '07:00', activity: 'sleep' },
  ];
  let chat;

  test('a persona is created, and has facts whatever the model made of its seed', async () => {
    await api.persona({ id: 'mina', seed: 'Mina is a florist. She has a cat called Miso.', routine });
    const ready = await ended('persona.ready', 'persona.failed');
    expect((await api.get('/v1/personas/mina')).status).toBe(ready ? 'ready' : 'failed');
    expect(asked('profile')).not.toEqual([]);
    expect(await api.all('/v1/personas/mina/memories')).not.toEqual([]);
  });

  test('a day is planned or left to the routine, and has sleep in it', async () => {
    const { from } = await api.post('/v1/personas/mina/schedule', { scope: 'day' });
    const planned = await ended('schedule.planned', 'schedule.failed');
    const [day] = await api.all(`/v1/personas/mina/schedule?from=${from}&until=${from}&routine=true`);
    expect([asked('day_plan').length > 0, day.source]).toEqual([true, planned ? 'generated' : 'routine']);
    expect(day.blocks.map(({ activity }) => Activity.parse(activity))).toContain('sleep');
    await api.patch('/v1/personas/mina', { models: { schedule: 'off' } });
  });

  test("the model's own words arrive as signed webhooks, and are metered", async () => {
    const turns = [];
    // Any one of a tiny model's answers may be unusable, so the chat goes on until two have been sent.
    for (const text of TEXTS)
      if (turns.filter(({ bubbles }) => bubbles.length > 0).length < 2) turns.push(await say(text));
    chat = `/v1/conversations/${turns[0].conversationId}`;
    const sent = turns.flatMap(({ bubbles }) => bubbles);
    const written = asked('reply').map(({ content }) => content);
    expect(sent).not.toEqual([]);
    for (const word of sent.join(' ').match(/[a-z]{4,}/gi) ?? []) expect(written.join()).toContain(word);
    const [usage] = await api.all('/v1/usage?groupBy=purpose&purpose=conversation');
    expect(usage.calls).toBe(written.length);
    expect(usage.inputTokens).toBeGreaterThan(usage.outputTokens);
  });

  test('sleep stores only facts that cite the chat', async () => {
    await api.post(`${chat}/sleep`);
    const slept = await ended('memory.consolidated', 'memory.failed');
    const [facts, messages] = await Promise.all([api.all(`${chat}/memories`), api.all(`${chat}/messages`)]);
    expect(asked('memory_extraction')).not.toEqual([]);
    if (!slept) expect(facts).toEqual([]);
    for (const { messageIds } of facts) expect(messages.map(({ id }) => id)).toContain(messageIds[0]);
  });

  test('an opener is written by the model, and ends', async () => {
    await api.patch(chat, { openers: true });
    await api.put(`${chat}/availability`, { mode: 'online' });
    const before = asked('reply').length;
    await bubblesOf(await api.post(`${chat}/openers`, { instruction: 'Say hello.', at: new Date().toISOString() }));
    expect(asked('reply').length).toBeGreaterThan(before);
  });

  test('an action is called, signed and with valid arguments, and the user is told', async () => {
    const host = await Receiver.start();
    onTestFinished(() => host.server.stop());
    host.respond = () => new Raw(200, { table: 7 });
    const parameters = { type: 'object', properties: { people: { type: 'integer' } }, required: ['people'] };
    const action = { description: 'Books a table.', url: host.url, parameters };
    host.secret = (await api.put('/v1/personas/mina/actions/book', action)).secret;
    const only = (value) => ({ type: 'string', enum: [value] });
    const properties = { name: only('book'), arguments: only('{"people":2}') };
    relay.narrowNext = {
      crisis: { enum: [false] },
      action: { type: 'object', properties, required: Object.keys(properties) },
      reply: { type: 'array', items: only('one moment'), minItems: 1, maxItems: 1 },
    };
    await say('Please book a table for two.', 'ben');

    const calls = (await api.all('/v1/action-calls')).reverse();
    expect(calls[0]).toMatchObject({ name: 'book', arguments: { people: 2 }, status: 'succeeded' });
    expect(host.events.items.map(({ id }) => id)).toEqual(
      calls.filter(({ status }) => status === 'succeeded').map(({ id }) => id),
    );
    expect(calls.filter(({ endedAt }) => !endedAt)).toEqual([]);
  });

  test('the server took every request, and every event has its documented form', () => {
    expect(relay.exchanges.filter(({ status, name }) => status !== 200 || !name)).toEqual([]);
    expect(server.child.running).toBe(true);
    for (const event of kith.receiver.events.items) expect(KithEvent.parse(event)).toEqual(event);
  });
});
