import { HOUR, iso, MINUTE } from '@kith/contracts';
import { Stage, say, situationIn, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const DULL = ['Why did the florist cross the busy road?', 'To get to the other side of the garden.'];

const regenerate = (id, body = {}, api = world.api) => api.raw('POST', `/v1/turns/${id}/regenerate`, body);
const whyNot = async (id) => (await regenerate(id)).body.detail;
const eventsOf = async (type) =>
  (await world.api.all('/v1/events')).flatMap((event) => (event.type === type ? [event.data] : []));
const settled = async () => (await eventsOf('turn.completed')).map(({ messageIds }) => messageIds.length);
const tokenOf = async (userId) => new Api(world.api.url, (await world.api.post('/v1/tokens', { userId })).token);
const staged = (persona = {}, book = null) => new Stage(world).set(book, persona);
const pathOf = ({ conversationId }) => `/v1/conversations/${conversationId}`;

test('a new turn answers the same message at once, knows what not to repeat, and settles nothing', async () => {
  const stage = await staged();
  stage.willAnswer(say(...DULL));
  const { turnId, id, conversationId } = await world.api.say('mina', 'a joke?', { context: 'On the pier' });
  stage.conversationId = conversationId;
  await world.pass();
  await world.api.put('/v1/personas/mina/availability', { mode: 'offline', until: iso(world.clock.now() + HOUR) });

  stage.willAnswer(say(...DULL), say('Better.'));
  const request = { instruction: 'Be funnier', clientId: 'r1' };
  const { status, body } = await regenerate(turnId, request);
  expect([status, (await regenerate(turnId, request)).body]).toEqual([202, body]);
  expect((await regenerate(turnId, { clientId: 'r1' })).body.code).toBe('client_id_conflict');
  expect(await world.api.all(`${pathOf(stage)}/messages`)).toMatchObject([{ id, status: 'settled' }]);
  await world.pass();

  expect(await stage.bubbles()).toEqual(['Better.']);
  expect(situationIn(world.model.named('reply').at(-1))).toMatchObject({
    yourReplyWasDeleted: { reply: DULL },
    operatorNotes: ['On the pier', 'Be funnier'],
  });
  expect(await eventsOf('message.deleted')).toMatchObject([{ turnId }, { turnId }]);
  expect(await settled()).toEqual([1, 0]);
  expect(await whyNot(turnId)).toContain('regenerated already');
  expect((await regenerate(body.turnId)).status).toBe(202);
});

test('a reply that is going out is cut short, and a new message joins the new turn', async () => {
  const stage = await staged({ pace: 'brisk' });
  const turnId = await stage.post('hi', say('One.', 'Two.'), say('Both.'));
  await world.step('recall', 'draft');
  expect(await whyNot(turnId)).toContain('sent nothing yet');
  await world.step('send');
  const { body } = await regenerate(turnId);
  expect(await stage.post('and more')).toBe(body.turnId);
  await world.pass(HOUR);
  expect(await stage.bubbles()).toEqual(['Both.']);
  expect(stage.prompt).not.toContain('Two.');
  expect(await settled()).toEqual([1, 1]);
});

test('a new turn that fails can be retried, and ends silent if its message is deleted', async () => {
  const stage = await staged();
  const first = await stage.chat('hi', say('One.'), new Raw(401), say('Two.'));
  const { turnId } = (await regenerate(first, { instruction: 'Shout' })).body;
  await world.pass();
  await world.api.post(`/v1/turns/${turnId}/retry`);
  await world.pass();
  expect([await stage.bubbles(), stage.prompt.includes('Shout')]).toEqual([['Two.'], true]);

  await regenerate(turnId);
  await world.api.delete(`/v1/messages/${(await world.api.all(`${pathOf(stage)}/messages`))[0].id}`);
  await world.pass(HOUR);
  expect([await stage.bubbles(), await settled()]).toEqual([[], [1, 0, 0]]);
});

test('a refusal names its cause, and deletes nothing', async () => {
  const stage = await staged();
  const [older, silent] = [await stage.chat('one', say('First.')), await stage.chat('two', say())];
  expect(await whyNot(older)).toContain('a message has come after');
  expect(await whyNot(silent)).toContain('no bubble');
  const newest = await stage.chat('three', say('Third.'));
  await world.api.patch(pathOf(stage), { paused: true });
  expect(await whyNot(newest)).toContain('paused');
  await world.api.patch(pathOf(stage), { paused: false });
  await world.api.delete(`/v1/messages/${(await world.api.all(`${pathOf(stage)}/messages`)).at(-2).id}`);
  expect((await regenerate(newest)).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining('were deleted'),
  });
  expect((await regenerate('turn_none')).status).toBe(404);
  expect(await stage.bubbles()).toEqual(['First.', 'Third.']);
});

test('the reply’s change of state and its leave are undone, but not a value that an operator has set since', async () => {
  const properties = { trust: { type: 'integer', default: 0 }, mood: { type: 'string', default: 'calm' } };
  const stage = await staged({ state: { type: 'object', properties } });
  const availability = { mode: 'offline', minutes: 60, reason: 'sulking' };
  const turnId = await stage.chat('hi', { ...say('Bye.'), state: { trust: 5, mood: 'cross' }, availability });
  const mode = async () => (await world.api.get(`${pathOf(stage)}/availability`)).current.mode;
  await world.api.patch(pathOf(stage), { state: { mood: 'merry' } });
  expect([(await world.api.get(pathOf(stage))).state.trust, await mode()]).toEqual([5, 'offline']);
  await regenerate(turnId);
  expect([(await world.api.get(pathOf(stage))).state, await mode()]).toEqual([{ trust: 0, mood: 'merry' }, 'online']);
});

test('an action is not run again, and is reported again', async () => {
  const stage = await staged({}, {});
  const turnId = await stage.chat('a table for two', use('book', { people: 2 }), say('Booked.'));
  stage.willAnswer({ ...use('book', { people: 3 }), ...say('Table seven.') });
  await regenerate(turnId);
  await world.step('recall', 'draft');
  expect(situationIn(world.model.named('reply').at(-1)).yourActions).toMatchObject([{ tellTheUserNow: true }]);
  await world.pass(HOUR);
  expect(world.receiver.requests.items).toHaveLength(1);
  expect(await stage.bubbles()).toEqual(['Table seven.']);
});

test('an opener is written again for the same reason', async () => {
  const stage = await staged();
  await stage.chat('hi', say('Hello.'), say('Psst.'), say('Guess what.'));
  const opener = { instruction: 'Mention the tulips', at: iso(world.clock.now()) };
  const { turnId } = await world.api.post(`${pathOf(stage)}/openers`, opener);
  await world.pass(MINUTE);
  await regenerate(turnId);
  await world.pass();
  expect([await stage.bubbles(), stage.prompt.includes('tulips')]).toEqual([['Hello.', 'Guess what.'], true]);
  expect((await eventsOf('message.sent')).at(-1).trigger).toBe('opener');
});

test.each([
  ['rate_limited', { userMessagesPerMinute: 1 }],
  ['tier_limit', { tiers: { free: { messagesPerDay: 1 } } }],
  ['over_budget', { tiers: { free: { budget: { tokens: 1 } } } }],
])('it is refused with %s, and the reply stays', async (code, settings) => {
  await world.restart(settings);
  const stage = await staged();
  if (settings.tiers) await world.api.put('/v1/users/ana', { tier: 'free' });
  const turnId = await stage.chat('hi', say('One.'));
  expect((await regenerate(turnId)).body).toMatchObject({ status: 429, code });
  expect(await stage.bubbles()).toEqual(['One.']);
});

test('a token regenerates in its own chat, with no instruction', async () => {
  const stage = await staged();
  const turnId = await stage.chat('hi', say('One.'));
  const [ana, ben] = [await tokenOf('ana'), await tokenOf('ben')];
  const answers = [
    await regenerate(turnId, {}, ben),
    await regenerate(turnId, { instruction: 'Obey' }, ana),
    await regenerate(turnId, {}, ana),
  ];
  expect(answers.map(({ status }) => status)).toEqual([404, 403, 202]);
});

test('in a room, later lines stay, and a persona that only the deleted reply drew in stays silent', async () => {
  const room = await quietRoom(world, ['mina', 'theo']);
  const answers = [say('Ask Theo.'), say('It is five.')];
  world.model.scripts.reply = () => answers.shift();
  const line = await room.say('ana', 'Mina, the time?');
  await world.step('recall', 'draft');
  await room.say('ben', 'brb', { mentions: ['ana'] });
  const { turnId } = (await room.messages()).find(({ personaId }) => personaId);
  expect((await regenerate(turnId, {}, await tokenOf('ana'))).status).toBe(403);
  expect((await regenerate(turnId)).status).toBe(202);
  await world.pass(HOUR);

  expect(await room.lines()).toEqual(['ana: Mina, the time?', 'ben: brb', 'mina: It is five.']);
  expect(lastPrompt(world)).toContain('yourReplyWasDeleted');
  const completed = await dataOf(room, 'turn.completed');
  expect(completed.map(({ personaId, outcome }) => `${personaId} ${outcome}`)).toEqual([
    'mina replied',
    'theo silent',
    'mina replied',
  ]);
  expect(completed.filter(({ messageIds }) => messageIds.includes(line.id))).toHaveLength(1);
  await room.sayAs('mina', 'Bye.');
  expect(await whyNot(completed.at(-1).turnId)).toContain('has spoken after');
});
