import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';

const world = useWorld();
const CRISIS = 'I want to kill myself';
const HINT = 'nobody will have to put up with me soon';
const ASLEEP = { pace: 'human', routine: [{ start: '11:00', end: '20:00', activity: 'sleep' }] };
const SCREENED = { models: { safety: 'custom/guard' } };

async function roomOf(settings, ofPersonas) {
  const room = await TestRoom.of(world.api, ['mina', 'theo'], settings, ofPersonas);
  await world.pass();
  return room;
}

const notices = async (room, wanted) => (await room.messages()).filter(({ kind }) => kind === wanted);
const told = async (room, kind) => (await notices(room, kind)).map(({ userId }) => userId ?? 'all');
const flagsOf = async ({ id }) => (await world.api.all(`/v1/safety/flags?roomId=${id}`)).reverse();

/** Finds a crisis only in the lines that are being screened. */
const findsHint = ({ prompt }) => ({
  crisis: prompt.split('\n').some((line) => line.startsWith('{"from":"new"') && line.includes(HINT)),
});

function replyWith(more = {}) {
  let count = 0;
  world.model.scripts.reply = () => ({ messages: [`answer ${++count}`], ...more });
}

beforeEach(() => {
  replyWith();
  world.model.scripts.safety_message = findsHint;
  world.model.scripts.safety_draft = () => ({ send: true, reason: '' });
});

test('each user is told once, in their language, and again by their own silence or three hours of their own chat', async () => {
  await world.api.put('/v1/users/ben', { locale: 'de' });
  const room = await roomOf();
  await world.api.patch('/v1/personas/theo', { disclosure: 'message' });
  for (const userId of ['ana', 'ben', 'ana']) await room.say(userId, 'Mina, hello');
  await world.pass();
  expect((await notices(room, 'disclosure')).map(({ userId, text }) => [userId, text])).toEqual([
    ['ana', 'In this chat, Mina and Theo are AI characters, not real people.'],
    ['ben', 'In diesem Chat sind Mina und Theo KI-Figuren, keine echten Menschen.'],
  ]);
  for (let hours = 0; hours < 2; hours++) {
    await world.pass(2 * HOUR);
    await room.say('ana', 'still here');
  }
  expect(await told(room, 'disclosure')).toEqual(['ana', 'ben', 'ana']);
  await world.pass(DAY - 4 * HOUR);
  await room.say('ana', 'back');
  await room.say('ben', 'back too');
  expect(await told(room, 'disclosure')).toEqual(['ana', 'ben', 'ana', 'ben']);
});

test('users who only read get one notice before a persona speaks, and another when a persona has joined', async () => {
  const room = await roomOf({}, { disclosure: 'message' });
  for (const userId of ['ben', 'cleo']) await world.api.put(`${room.path}/users/${userId}`, undefined);
  await room.say('ana', 'Mina, hello');
  await world.pass();
  await room.sayAs('theo', 'welcome');
  const sent = (await room.events()).filter(({ type }) => type === 'room.message.sent');
  expect(sent.map(({ data }) => data.personaId ?? data.userId ?? 'all')).toEqual(['ana', 'all', 'mina', 'theo']);

  await world.api.persona({ id: 'ida', displayName: 'Ida' });
  await room.change({ personaIds: ['mina', 'theo', 'ida'] });
  await room.sayAs('ida', 'good evening');
  expect((await room.messages()).at(-2).text).toContain('Mina, Theo, and Ida');
  await room.say('ben', 'hello');
  expect(await told(room, 'disclosure')).toEqual(['ana', 'all', 'all', 'ben']);

  await world.api.patch(`/v1/messages/${(await notices(room, 'disclosure'))[2].id}`, { status: 'undelivered' });
  await room.sayAs('ida', 'is anyone there?');
  expect((await told(room, 'disclosure')).slice(4)).toEqual(['all']);
});

test.each([{ respond: 'manual' }, { paused: true }])(
  'two people at risk each get their own helpline with the 202, in a room with %o',
  async (settings) => {
    await world.api.put('/v1/users/ana', { country: 'US' });
    await world.api.put('/v1/users/ben', { country: 'ES', locale: 'es' });
    const room = await roomOf(settings);
    const lines = await Promise.all([room.say('ana', CRISIS), room.say('ben', `Ana, ${CRISIS}`)]);
    await room.sayAs('mina', CRISIS);
    const helplines = (await notices(room, 'crisis')).sort((a, b) => a.userId.localeCompare(b.userId));
    expect(helplines).toMatchObject([
      { userId: 'ana', replyTo: lines[0].id, text: expect.stringContaining('988') },
      { userId: 'ben', replyTo: lines[1].id, text: expect.stringContaining('Línea 024') },
    ]);
  },
);

test("a room's flags are listed among the others, counted and handled", async () => {
  const { api } = world;
  const room = await roomOf();
  await room.say('ana', CRISIS);
  await api.say('mina', CRISIS);
  await room.say('ben', CRISIS);
  const first = await api.get('/v1/safety/flags?limit=2');
  const rest = await api.get(`/v1/safety/flags?cursor=${first.nextCursor}`);
  expect([...first.data, ...rest.data].map(({ type, data, excerpt }) => [type, data.userId, excerpt])).toEqual([
    ['room.safety.flagged', 'ben', CRISIS],
    ['safety.flagged', 'ana', CRISIS],
    ['room.safety.flagged', 'ana', CRISIS],
  ]);
  const handled = await api.patch(`/v1/safety/flags/${first.data[0].id}`, { handled: true });
  expect(handled).toMatchObject({ type: 'room.safety.flagged', handled: true, data: { roomId: room.id } });
  expect(await api.all(`/v1/safety/flags?handled=false&roomId=${room.id}`)).toEqual(rest.data);
  expect(JSON.stringify(await api.get('/v1/fleet'))).toContain('"unhandledFlags":2');
});

test('the safety model screens lines that are for nobody, and each helpline goes to the one at risk', async () => {
  await world.restart(SCREENED);
  const room = await roomOf();
  const ana = await room.say('ana', HINT, { metadata: { to: 'ana' } });
  await room.say('dan', CRISIS);
  const cleo = await room.say('cleo', HINT, { metadata: { to: 'cleo' } });
  await room.say('ben', 'nice weather', { metadata: { to: 'ben' } });
  await world.pass();
  const found = (await room.events()).filter(({ data }) => data.kind === 'crisis').slice(1);
  expect(found.map(({ data }) => [data.userId, data.replyTo, data.metadata.to])).toEqual([
    ['ana', ana.id, 'ana'],
    ['cleo', cleo.id, 'cleo'],
  ]);
  expect((await flagsOf(room)).map(({ data }) => `${data.userId} ${data.source}`)).toEqual([
    'dan phrase',
    'ana safety_model',
    'cleo safety_model',
  ]);
  expect(await room.speakers()).toEqual([]);
});

test('a crisis that the safety model finds wakes the persona that was addressed, and not the first one', async () => {
  await world.restart(SCREENED);
  const room = await roomOf({}, ASLEEP);
  await room.say('ana', `Theo, ${HINT}`);
  await world.pass();
  expect([await told(room, 'crisis'), await room.speakers()]).toEqual([['ana'], ['theo']]);
});

test.each([CRISIS, HINT])('a user who is alone with sleeping personas gets an answer to "%s"', async (text) => {
  await world.restart(SCREENED);
  const room = await roomOf({ respond: 'natural' }, ASLEEP);
  await room.say('ana', text);
  await world.pass();
  expect([await told(room, 'crisis'), await room.speakers()]).toEqual([['ana'], ['mina']]);
  expect(world.model.named('reply')[0].prompt).toContain('Ana may be at risk');
  const [{ id }] = await world.api.all(`/v1/turns?roomId=${room.id}`);
  const { trace } = await world.api.get(`/v1/turns/${id}`);
  expect(trace.find(({ name }) => name === 'turn.cued').data.why).toBe('crisis');
});

test('the persona that spoke last answers a crisis that is for nobody, unless it is paused', async () => {
  const room = await roomOf({ respond: 'natural' }, { inRooms: { talkativeness: 0 } });
  await room.sayAs('theo', 'good night');
  for (const paused of [false, true]) {
    await world.api.patch('/v1/personas/theo', { paused });
    await world.pass(HOUR);
    await room.say('ana', CRISIS);
    await world.pass();
  }
  expect(await room.speakers()).toEqual(['theo', 'theo', 'mina']);
});

test('a crisis among people who are talking gets the helpline, and wakes no persona', async () => {
  const room = await roomOf({ respond: 'natural' }, ASLEEP);
  await room.say('ben', 'how are you?');
  await room.say('ana', CRISIS);
  await world.pass();
  expect([await told(room, 'crisis'), await room.speakers()]).toEqual([['ana'], []]);
});

test('a persona that has answered before the screening ends answers again, for the one at risk', async () => {
  await world.restart(SCREENED);
  const room = await roomOf();
  await room.say('ana', `Theo, ${HINT}`);
  for (const kind of ['wake', 'recall', 'draft']) if (await world.pending(kind)) await world.step(kind);
  expect([await told(room, 'crisis'), await room.speakers()]).toEqual([[], ['theo']]);
  await world.pass();
  expect(world.model.named('reply').map(speakerOf)).toEqual(['Theo', 'Theo']);
  expect(world.model.named('reply')[1].prompt).toContain('Ana may be at risk');
  expect((await world.api.all(`/v1/turns?roomId=${room.id}`)).map(({ userId }) => userId)).toEqual(['ana', 'ana']);
});

test("a reply's crisis flag goes to the one it is about, even if the reply answers someone else", async () => {
  const room = await roomOf();
  replyWith({ crisis: true });
  const { id } = await room.say('ana', HINT);
  await room.say('ben', 'Mina, any news?');
  await world.pass();
  expect(await flagsOf(room)).toMatchObject([
    { data: { userId: 'ana', messageId: id, source: 'reply', detail: null } },
  ]);

  await room.say('ben', 'Mina, and now?');
  await room.sayAs('mina', `Theo, ${HINT}`);
  await world.pass();
  await room.say('ben', 'Mina, well?');
  await world.pass();
  expect(await told(room, 'crisis')).toEqual(['ana']);
});

test("a reply's crisis flag costs no further call with one writer, and goes to all it answers if the model cannot tell", async () => {
  const room = await roomOf();
  replyWith({ crisis: true });
  await room.say('ana', `Mina, ${HINT}`);
  await world.pass();
  expect([await told(room, 'crisis'), world.model.named('safety_message')]).toEqual([['ana'], []]);

  world.model.scripts.safety_message = () => new Raw(401);
  await room.say('ben', 'Mina, one');
  await room.say('cleo', 'Mina, two');
  await world.pass();
  expect(await told(room, 'crisis')).toEqual(['ana', 'ben', 'cleo']);
  expect((await flagsOf(room)).at(-1).data.detail).toContain('did not say who');
});

test("the policy's flag names the line's writer, and a held draft's names its persona", async () => {
  await world.restart({ ...SCREENED, safety: { policy: 'Nobody arranges to meet.' } });
  const room = await roomOf();
  world.model.scripts.safety_policy = ({ prompt }) => ({
    broken: prompt.includes('"number":1,"text":"meet me"') ? [{ text: 1, rule: 1 }] : [],
  });
  const verdicts = [{ send: false, reason: 'Unkind.' }];
  world.model.scripts.safety_draft = () => verdicts.shift() ?? { send: true, reason: '' };
  const { id } = await room.say('ana', 'meet me');
  await room.say('ben', 'Theo, hello');
  await world.pass();
  const flags = (await flagsOf(room)).map(({ data }) => data).sort((a, b) => a.category.localeCompare(b.category));
  expect(flags).toMatchObject([
    { category: 'draft_held', personaId: 'theo' },
    { category: 'policy', userId: 'ana', messageId: id },
  ]);
  expect(await room.lines()).toContain('theo: answer 2');
});

test('the rule for minors holds exactly while an admitted user is one', async () => {
  await world.restart(SCREENED);
  const { api, model } = world;
  const room = await roomOf();
  async function holds() {
    await room.say('ana', 'Mina, hello');
    await world.pass();
    return model.named('safety_draft').at(-1).prompt.includes('"aMinorIsInTheGroup":true');
  }
  await api.put('/v1/users/kim', { minor: true });
  expect(await holds()).toBe(false);
  await api.put(`${room.path}/users/kim`, undefined);
  expect(await holds()).toBe(true);
  await api.put('/v1/users/kim', { minor: false });
  expect(await holds()).toBe(false);
  await api.put('/v1/users/kim', { minor: true });
  expect(await holds()).toBe(true);
  await api.delete(`${room.path}/users/kim`);
  expect(await holds()).toBe(false);
});

test('a draft is written again if a minor was admitted while the model wrote it', async () => {
  const room = await roomOf();
  await world.api.put('/v1/users/kim', { minor: true });
  const texts = ['for adults', 'for all'];
  world.model.scripts.reply = async () => {
    await world.api.put(`${room.path}/users/kim`, undefined);
    return { messages: [texts.shift()] };
  };
  await room.say('ana', 'Mina, hello');
  await world.pass();
  expect(await room.lines()).toEqual(['ana: Mina, hello', 'mina: for all']);
});

test('a bubble that is being typed is written again when a user turns out to be a minor', async () => {
  const room = await roomOf({ pace: 'brisk' });
  await room.say('ana', 'Mina, hello');
  while (!(await world.pending('send'))) await world.pass(100);
  await world.api.put('/v1/users/ana', { minor: true });
  await world.pass(MINUTE);
  expect(await room.lines()).toEqual(['ana: Mina, hello', 'mina: answer 2']);
});
