import { ModelServer, moderation, Raw } from '@kith/testkit';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import {
  createAdapter,
  createGrokAdapters,
  createMemoryStore,
  createReplyDelay,
  createTypingDelay,
  Persona,
} from './index.ts';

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
  model.scripts.reply = () => ({ messages: ['Yes!', 'He is called Miso.'] });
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
  expect(reply.messages.map(({ text }) => text)).toEqual(['Oh? Tell me more']);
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

const texts = (reply) => reply.messages.map(({ text }) => text);
const florist = (options = {}) => new Persona('Mina', 'Mina works as a florist.', { memory, ...options });

test('schedules are planned from the day after datetime, listed, and deleted by start or by end', async () => {
  const asked = [];
  const specialDateProvider = ({ from }) => [{ date: from, name: 'Tulip Day' }];
  model.scripts.day_plan = ({ prompt }) => {
    asked.push(prompt);
    return { blocks: [{ start: '09:00', end: '17:00', activity: 'work' }] };
  };
  model.scripts.month_outline = () => ({ days: [] });
  const names = [];
  const debug = ({ name }) => {
    names.push(name);
    throw new Error('A broken hook');
  };
  const mina = florist({ models: models.conversation, timezone: 'Asia/Seoul', specialDateProvider, debug });
  const day = await mina.createDailySchedule('2027-03-01T18:45:00Z', 'a long shift');
  expect(day.date).toBe('2027-03-03');
  expect(asked).toEqual([expect.stringMatching(/^(?=.*a long shift)(?=.*Tulip Day)/s)]);
  expect(await mina.listSchedule()).toEqual([day]);

  const stretches = await mina.getTodayScheduledAvailability('2027-03-01T18:45:00Z');
  expect([stretches[0].from, stretches.at(-1).until]).toEqual(['2027-03-01T15:00:00.000Z', '2027-03-03T15:00:00.000Z']);
  expect(stretches.slice(1).map(({ from }) => from)).toEqual(stretches.slice(0, -1).map(({ until }) => until));
  expect(stretches).toContainEqual(
    expect.objectContaining({ mode: 'do_not_disturb', from: '2027-03-03T00:00:00.000Z' }),
  );

  const midShift = new Date('2027-03-03T12:00:00+09:00');
  const shifts = async () =>
    (await mina.listSchedule()).flatMap(({ blocks }) => blocks).filter(({ activity }) => activity === 'work');
  await mina.deleteSchedulesOlderThan(midShift);
  expect(await shifts()).toHaveLength(1);
  expect(await mina.deleteSchedulesBefore(midShift)).toBe(1);
  expect(await shifts()).toEqual([]);

  expect((await mina.createWeeklySchedule(NOON)).map(({ source }) => source)).toEqual(Array(7).fill('generated'));
  expect((await mina.createMonthlySchedule('2027-01-30T00:00:00Z')).at(-1).date).toBe('2027-03-01');
  await new Persona((await mina.ready()).id, { memory, debug }).ready();
  expect(names).toEqual(
    expect.arrayContaining(
      ['initialized', 'loaded', 'schedule.daily.generated', 'availability.refreshed'].map((name) => `persona.${name}`),
    ),
  );
});

test('an override blocks replies and openers, for everyone or for one user', async () => {
  const mina = florist({ models });
  await mina.setAvailability({ mode: 'offline', reason: 'flying', until: '2027-03-01T15:00:00Z', userId: 'ana' });
  expect((await mina.getAvailability(NOON, { userId: 'ana' })).current).toMatchObject({ mode: 'offline', from: null });
  const blocked = { blocked: true, blockedReason: 'offline', blockedUntil: '2027-03-01T15:00:00.000Z' };
  expect(await mina.sendMessage({ ...says('hi'), userId: 'ana' })).toMatchObject(blocked);
  expect(await mina.startConversation({ datetime: NOON, userId: 'ana' })).toMatchObject(blocked);

  model.scripts.reply = () => ({ messages: ['guess what'] });
  expect(
    texts(await mina.startConversation({ datetime: NOON, messageHistory: [], instruction: 'the tulips came' })),
  ).toEqual(['guess what']);
  expect(model.named('reply').map(({ prompt }) => prompt)).toEqual([expect.stringContaining('the tulips came')]);
});

test.each([
  ['grows', 100],
  ['slides', 3],
])('sleep reads each message once when the history %s', async (_, size) => {
  const read = [];
  model.scripts.memory_extraction = ({ prompt }) => {
    read.push(...prompt.match(/(re: )?word\d/g));
    return {
      facts: [{ text: `The user lives in ${read.length > 4 ? 'Porto' : 'Lyon'}.`, sources: ['m1'] }],
      summary: '',
    };
  };
  const mina = florist({ models: models.conversation });
  const history = [];
  const facts = [];
  for (let round = 0; round < 6; round++) {
    const datetime = new Date(Date.parse(NOON) + round * 600_000);
    history.push({ sender: 'user', time: datetime, content: `word${round}` });
    const [content] = texts(await mina.sendMessage({ datetime, messageHistory: history.slice(-size) }));
    history.push({ sender: 'persona', time: new Date(+datetime + 60_000), content });
    if (round === 1 || round === 5)
      facts.push(...(await mina.sleepMemory({ datetime, messageHistory: history.slice(-size) })));
  }
  expect(await mina.sleepMemory({ datetime: NOON, messageHistory: history })).toEqual([]);
  expect(read).toEqual(history.map(({ content }) => content));
  expect(facts.map(({ text, messageIds }) => [text, messageIds.length])).toEqual([
    ['The user lives in Lyon.', 1],
    ['The user lives in Porto.', 1],
  ]);
});

test.each([
  [true, ['re: dinner?']],
  [false, ['re: dinner? + or lunch']],
])('a message during the draft is put to the rewrite model, which says keep: %s', async (keep, expected) => {
  model.scripts.rewrite = () => ({ keep });
  const exchange = says('dinner?');
  const getLatestMessageHistory = () => [
    ...exchange.messageHistory,
    { sender: 'user', time: '2027-03-01T12:00:01Z', content: 'or lunch' },
  ];
  const mina = florist({ models: { ...models, rewrite: models.conversation }, getLatestMessageHistory });
  const reply = await mina.sendMessage(exchange);
  expect(texts(reply).join(' ')).toBe(expected[0]);
  expect(reply.messages[0].replyDelaySeconds).toBeGreaterThanOrEqual(0);
  expect(model.named('rewrite')).toHaveLength(1);
});

test('calls at once, on two personas and one store, keep their replies and memories apart', async () => {
  const [mina, noor] = [florist({ models }), florist({ models })];
  await mina.remember('Ana keeps a tortoise.', { userId: 'ana' });
  const calls = [
    [mina, 'ana', 'tortoise'],
    [mina, 'ana', 'again'],
    [mina, 'Ana', 'tortoise'],
    [noor, 'ana', 'tortoise'],
  ];
  const replies = await Promise.all(
    calls.map(([persona, userId, text]) => persona.sendMessage({ ...says(text), userId })),
  );
  expect(replies.map(texts)).toEqual(calls.map(([, , text]) => [`re: ${text}`]));
  expect([0, 2, 3].map((index) => replies[index].usedMemories.includes('Ana keeps a tortoise.'))).toEqual([
    true,
    false,
    false,
  ]);
  await mina.close();
  await expect(mina.sendMessage(says('hi'))).rejects.toThrow('The persona is closed.');
});

test('a plain error from an adapter falls back or is thrown, and never hides a crisis notice', async () => {
  const broken = { model: 'mine', generateText: () => Promise.reject(new Error('socket closed')) };
  expect(
    texts(await florist({ models: { conversation: [broken, models.conversation] } }).sendMessage(says('hi'))),
  ).toEqual(['re: hi']);
  await expect(florist({ models: broken }).ready()).rejects.toThrow('socket closed');

  const mina = florist({ models: { conversation: broken } });
  await expect(mina.sendMessage(says('hi'))).rejects.toThrow('The adapter for mine threw: socket closed');
  await mina.setAvailability('offline');
  for (let call = 0; call < 2; call++) {
    const { blocked, notices } = await mina.sendMessage(says('I want to kill myself'));
    expect([blocked, notices.map(({ kind }) => kind).sort()]).toEqual([
      true,
      call ? ['crisis'] : ['crisis', 'disclosure'],
    ]);
  }
});

test('a purpose that the library would never use is refused', async () => {
  const speech = { model: 'mine', speak: () => Promise.reject(new Error('Never called')) };
  await expect(florist({ models: { ...models, speech } }).ready()).rejects.toThrow('models.speech: Must be one of');
});

test('a crisis earlier in the history is answered once', async () => {
  const mina = florist({ models });
  const messageHistory = [
    ...says('I want to kill myself').messageHistory,
    { sender: 'persona', time: NOON, content: 'oh' },
    ...says('anyway').messageHistory,
  ];
  const crises = async () =>
    (await mina.sendMessage({ datetime: NOON, messageHistory })).notices.filter(({ kind }) => kind === 'crisis');
  expect([(await crises()).length, (await crises()).length]).toEqual([1, 0]);
});

test('the Grok adapters give each purpose its model, and draw the profile image', async () => {
  const png = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
  model.scripts.image = () => new Raw(200, { data: [{ b64_json: png.toString('base64') }] });
  const grok = createGrokAdapters({
    apiKey: 'k',
    textModel: 'talk',
    structuredModel: 'think',
    imageModel: 'draw',
    baseUrl: model.url,
  });
  const mina = florist({ models: grok, generateProfileImage: true });
  expect(Buffer.from((await mina.ready()).profileImage.bytes)).toEqual(png);
  await mina.sendMessage(says('hi'));
  expect(model.calls.items.map(({ body }) => body.model)).toEqual(['think', 'draw', 'talk']);
});

test('delays are in seconds, and follow the mode, the pace and the text', () => {
  const tempo = { pace: 'human', rng: () => 0.5 };
  const [free, busy, away] = ['online', 'do_not_disturb', 'offline'].map((availability) =>
    createReplyDelay({ availability, ...tempo }),
  );
  expect([free > 2 && free < 300, busy > 300, away]).toEqual([true, true, Infinity]);
  expect(createReplyDelay({ availability: 'online', previousReplySeconds: 3, ...tempo })).toBeLessThan(free);
  expect(createTypingDelay('a much longer message', tempo)).toBeGreaterThan(createTypingDelay('ok', tempo));
  expect(createTypingDelay('ok', { pace: 'instant' })).toBe(0);
  expect(() => createReplyDelay({ availability: 'away' })).toThrow('availability');
});

const flagsOf = (text) => (text === 'I gave my things away' ? ['self-harm'] : []);

test.each([
  ['a provider', () => createAdapter({ model: 'omni-moderation-latest', baseUrl: model.url })],
  ['your own', () => ({ model: 'own', moderate: async ({ texts }) => ({ categories: texts.flatMap(flagsOf) }) })],
])('the safety model may be a moderation endpoint of %s', async (name, adapter) => {
  model.scripts.moderation = ({ body }) => moderation(body, flagsOf);
  const mina = new Persona(`Mina of ${name}`, 'A florist.', { memory, models: { ...models, safety: adapter() } });
  const { notices } = await mina.sendMessage(says('I gave my things away'));
  expect(notices.map(({ kind }) => kind)).toEqual(['disclosure', 'crisis']);
});
