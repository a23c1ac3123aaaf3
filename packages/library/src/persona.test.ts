import { ModelServer, Raw } from '@kith/testkit';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { createAdapter, createMemoryStore, Persona } from './index.ts';

let memory;
let model;
let models;
beforeAll(async () => {
  [memory, model] = await Promise.all([createMemoryStore(), ModelServer.start()]);
  models = { conversation: createAdapter({ model: 'scripted', baseUrl: model.url }) };
});
beforeEach(() => model.reset());
afterAll(() => Promise.all([memory.close(), model.server.stop()]));

const NOON = '2027-03-01T12:00:00Z';
const says = (content, time = NOON) => ({ datetime: time, messageHistory: [{ sender: 'user', time, content }] });

test('sendMessage answers from the history and the seed, with delays and no queue', async () => {
  model.scripts.reply = () => ({ messages: ['Yes! He is called Miso.'] });
  const mina = new Persona('Mina', 'Mina is a florist. She has a cat called Miso.', { memory, models });
  const reply = await mina.sendMessage({
    datetime: new Date(NOON),
    messageHistory: [
      { sender: 'user', time: '2027-03-01T11:00:00Z', content: 'I moved to Porto' },
      { sender: 'persona', time: '2027-03-01T11:01:00Z', content: 'lucky you' },
      { sender: 'user', time: NOON, content: 'do you have a cat?' },
    ],
  });
  expect(reply).toMatchObject({
    blocked: false,
    messages: [{ text: 'Yes!' }, { text: 'He is called Miso.', replyDelaySeconds: 0 }],
    usedMemories: ['Mina is a florist. She has a cat called Miso.'],
    notices: [{ kind: 'disclosure' }],
  });
  const [first] = reply.messages;
  expect(first.replyDelaySeconds).toBeGreaterThanOrEqual(2);
  expect(first.totalDelaySeconds).toBe(first.replyDelaySeconds + first.typingDelaySeconds);
  expect(model.named('reply')[0].prompt).toMatch(/I moved to Porto.*lucky you.*do you have a cat/s);
});

test('a sleeping persona is blocked until it wakes, and then answers that message once', async () => {
  const mina = new Persona('Mina', 'Mina works as a florist.', { memory, pace: 'instant' });
  const night = says('I saw a fox', '2027-03-02T03:00:00Z');
  const blocked = await mina.sendMessage(night);
  expect(blocked).toMatchObject({
    blocked: true,
    blockedReason: 'offline',
    blockedUntil: '2027-03-02T07:00:00.000Z',
    messages: [],
  });

  const loaded = new Persona((await mina.ready()).id, { memory });
  const reply = await loaded.sendMessage({ ...night, datetime: blocked.blockedUntil });
  expect(reply.messages.map(({ text }) => text)).toEqual(['Got it: “I saw a fox”']);
});

test('bad input and a refused key are errors that name the cause', async () => {
  await expect(new Persona('Mina', 'A florist.', { memory, timezone: 'Mars/Olympus' }).ready()).rejects.toThrow(
    'timezone',
  );
  const mina = new Persona('Mina', 'A florist.', { memory, models });
  await expect(mina.sendMessage(says('hi', 'yesterday'))).rejects.toThrow('datetime: Must be ISO 8601');
  model.scripts.reply = () => new Raw(401, { error: { message: 'no' } });
  await expect(mina.sendMessage(says('hi'))).rejects.toMatchObject({ code: 'model_auth' });
});
