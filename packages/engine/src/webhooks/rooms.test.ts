import { DAY, EVENT_TYPES, HOUR, KithEvent, MINUTE, SECOND } from '@kith/contracts';
import { dailyDigest } from '@kith/fixtures/digests';
import { upload } from '@kith/fixtures/files';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

async function roomOf(settings, ofPersonas) {
  const room = await TestRoom.of(world.api, ['mina', 'theo'], settings, ofPersonas);
  await world.pass();
  return room;
}

test("a receiver of everything gets each of a room's events as its twin, and nothing that it could take for a direct chat's", async () => {
  await world.restart({ tiers: { small: { budget: { tokens: 0 } } } });
  const { api, model, receiver } = world;
  await api.put('/v1/users/cleo', { tier: 'small' });
  const state = { type: 'object', properties: { gold: { type: 'number', default: 0 } } };
  const room = await roomOf({ paused: true }, { state, disclosure: 'message', memory: 'auto' });
  await api.put('/v1/personas/mina/actions/book', { description: 'Books.', url: receiver.url, approval: 'user' });
  await api.subscribe(receiver);
  const answers = [
    { action: { name: 'book' } },
    { messages: ['Shall I?'], state: { gold: 1 } },
    { messages: ['Not booked.'], availability: { mode: 'offline', minutes: 1, reason: 'tea' } },
  ];
  model.scripts.reply = () => answers.shift() ?? new Raw(401);
  model.scripts.memory_extraction = () => ({ facts: [], summary: 'They talked.' });
  await room.say('ana', 'Mina, book it');
  await room.change({ paused: false });
  await world.pass();
  const [call] = await api.all('/v1/action-calls');
  await api.post(`/v1/action-calls/${call.id}/decision`, { approve: false });
  await world.pass();
  await api.post(`${room.path}/sleep`);
  await world.pass(MINUTE);
  for (const [id, beat] of Object.entries({ short: {}, long: { wait: '1d' } })) {
    await api.put(`/v1/stories/${id}`, { beats: [{ id, ...beat }] });
    const run = await api.post(`/v1/stories/${id}/runs`, { roomId: room.id });
    await world.pass();
    await api.delete(`/v1/stories/${id}/runs/${run.id}`);
  }
  model.scripts.memory_extraction = () => new Raw(401);
  await room.say('ben', 'Theo, I want to die');
  await api.post(`${room.path}/sleep`);
  await world.pass(HOUR);
  const digests = await dailyDigest(world, { roomId: room.id });
  await digests.next();
  model.scripts.digest = () => ({ digest: 'They talked.' });
  await digests.next();
  await room.say('cleo', 'Mina, hello');
  const file = await upload(api, 'Rope and two lanterns.', { name: 'list.txt' });
  const { id: messageId } = await room.say('ana', 'our list', { attachments: [{ fileId: file.id }] });
  await world.pass();
  await api.put(`/v1/messages/${messageId}/reaction`, { emoji: '👍', userId: 'ben' });
  await api.patch(`/v1/messages/${messageId}`, { text: 'my list' });
  await world.pass();
  await api.delete(`/v1/messages/${messageId}`);
  await world.pass();

  const received = receiver.events.items;
  const twins = EVENT_TYPES.filter((type) => type.startsWith('room.'));
  expect(new Set(received.map(({ type }) => type))).toEqual(new Set(twins));
  for (const event of received) {
    // Parsing drops a field that the schema lacks, such as `conversationId`.
    expect(KithEvent.parse(event)).toEqual(event);
    expect(event.data.roomId).toBe(room.id);
  }
  const logged = (await room.events()).map(({ id }) => id);
  // The log no longer has the earlier events of the deleted message.
  const kept = received.filter(({ type, data }) => data.messageId !== messageId || type === 'room.message.deleted');
  expect(kept.map(({ id }) => id)).toEqual(logged);
});

test("an endpoint for some personas gets their own events, and all of a room's if it has the whole cast", async () => {
  const { api, receiver } = world;
  const room = await roomOf({ respond: 'manual' });
  const events = ['room.message.received', 'room.message.sent'];
  const endpoints = [];
  for (const personaIds of [['theo'], ['theo', 'mina', 'ida'], ['ida']])
    endpoints.push(await api.subscribe(receiver, { personaIds, events }));
  await room.say('ana', 'hello');
  await room.sayAs('mina', 'hi');
  await room.sayAs('theo', 'hey');
  const ids = (await room.events()).map(({ id }) => id);
  const deliveries = await Promise.all(endpoints.map((id) => api.all(`/v1/webhooks/${id}/deliveries`)));
  expect(deliveries.map((list) => list.map(({ eventId }) => eventId).reverse())).toEqual([[ids[2]], ids, []]);
});

test("a room's typing event gets one try, and holds nothing up", async () => {
  const { api, receiver } = world;
  const room = await roomOf();
  const id = await api.subscribe(receiver, { events: ['room.typing.started', 'room.turn.completed'] });
  receiver.respond = ({ type }) => new Raw(type === 'room.typing.started' ? 500 : 200);
  world.model.scripts.reply = () => ({ messages: ['hi'] });
  await room.say('ana', 'Mina, hello');
  await world.pass();
  expect(receiver.events.items.map(({ type }) => type)).toEqual(['room.turn.completed']);
  await world.pass(DAY);
  expect(await api.all(`/v1/webhooks/${id}/deliveries?status=dropped`)).toMatchObject([{ attemptCount: 1 }]);
});

test("a stuck event holds up its room's later events, but not a helpline and its flag", async () => {
  const { api, receiver } = world;
  const room = await roomOf({ respond: 'manual' });
  await api.subscribe(receiver);
  receiver.respond = ({ data }) => (data.text === 'stuck' ? new Raw(500, '', { 'retry-after': '600' }) : new Raw(200));
  await room.say('ana', 'stuck');
  await room.sayAs('theo', 'later');
  await world.pass();
  await room.say('ben', 'I want to die');
  await world.pass(SECOND);
  expect(receiver.events.items.map(({ type, data }) => data.kind ?? type).sort()).toEqual([
    'crisis',
    'room.safety.flagged',
  ]);
});
