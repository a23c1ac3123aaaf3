import { HOUR, MINUTE } from '@kith/contracts';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { beforeEach, expect, test } from 'vitest';

const world = useWorld();

async function roomOf(personaIds, settings, ofPersonas) {
  const room = await TestRoom.of(world.api, personaIds, settings, ofPersonas);
  await world.pass();
  return room;
}

/** Each answer differs, since a repeat would be written again. */
function answerWith(textsOf) {
  let count = 0;
  world.model.scripts.reply = (call) => ({ messages: textsOf(speakerOf(call), ++count) });
}

beforeEach(() => answerWith((_, count) => [`answer ${count}`]));

test('the persona that a line names answers it, and a line for nobody calls no model', async () => {
  const room = await roomOf(['mina', 'theo']);
  expect(await room.say('ana', 'nice weather')).toMatchObject({ roomId: room.id, addressedTo: [] });
  await world.pass();
  expect(world.model.named('reply')).toEqual([]);

  const { id, addressedTo } = await room.say('ben', 'Theo, are you there?');
  await world.pass();
  expect(addressedTo).toEqual(['theo']);
  expect(await room.lines()).toEqual(['ana: nice weather', 'ben: Theo, are you there?', 'theo: answer 1']);
  const events = await room.events();
  expect(events.map(({ type, data }) => [type, data.userId ?? data.personaId])).toEqual([
    ['room.message.received', 'ana'],
    ['room.message.received', 'ben'],
    ['room.message.read', 'theo'],
    ['room.typing.started', 'theo'],
    ['room.message.sent', 'theo'],
    ['room.turn.completed', 'theo'],
  ]);
  expect(events.at(-1).data).toMatchObject({ outcome: 'replied', messageIds: [id] });
  expect(await world.api.all('/v1/conversations')).toEqual([]);
});

test('personas write one at a time, and each has read those before it', async () => {
  const room = await roomOf(['mina', 'theo', 'ida'], { respond: 'all', pace: 'brisk' });
  answerWith((_, count) => [`first of ${count}`, `second of ${count}`]);
  await room.say('ana', 'good morning');
  await world.pass(HOUR);
  const texts = (await room.messages()).slice(1).map(({ text }) => text);
  expect(texts).toEqual([1, 2, 3].flatMap((count) => [`first of ${count}`, `second of ${count}`]));
  expect(new Set(await room.speakers()).size).toBe(3);
  expect(world.model.named('reply')[2].prompt).toContain('second of 2');
});

test.each([0, 1, 3])(
  'personas that name each other stop after %i relays, until a person writes',
  async (relayDepth) => {
    const room = await roomOf(['mina', 'theo'], { relayDepth });
    answerWith((name, count) => [`${name === 'Mina' ? 'Theo' : 'Mina'}, round ${count}`]);
    await room.say('ana', 'Mina, begin');
    await world.pass(HOUR);
    const round = ['mina', 'theo', 'mina', 'theo'].slice(0, relayDepth + 1);
    expect(await room.speakers()).toEqual(round);
    await room.say('ana', 'Mina, again');
    await world.pass(HOUR);
    expect(await room.speakers()).toEqual([...round, ...round]);
  },
);

test('a persona that is away holds nobody up, and answers when it is back', async () => {
  const room = await roomOf(['mina', 'theo']);
  const until = new Date(world.clock.now() + HOUR).toISOString();
  await world.api.put('/v1/personas/mina/availability', { mode: 'offline', until });
  await room.say('ana', 'Mina and Theo, hello');
  await world.pass(MINUTE);
  expect(await room.speakers()).toEqual(['theo']);
  await world.pass(HOUR);
  expect(await room.speakers()).toEqual(['theo', 'mina']);
});

test('replies past the cap wait, and none is lost', async () => {
  const room = await roomOf(['mina', 'theo', 'ida'], { respond: 'all', repliesPerMinute: 2 });
  await room.say('ana', 'hello all');
  await world.pass(MINUTE - 1);
  expect(await room.speakers()).toHaveLength(2);
  await world.pass(1);
  expect(await room.speakers()).toHaveLength(3);
});

test('a raised cap lets the waiting replies go at once, and a lowered one holds them longer', async () => {
  const room = await roomOf(['mina', 'theo', 'ida', 'noor'], { respond: 'all', repliesPerMinute: 1 });
  await room.say('ana', 'hello all');
  await world.pass(MINUTE / 2);
  await room.change({ repliesPerMinute: 2 });
  await world.pass();
  expect(await room.speakers()).toHaveLength(2);
  await room.change({ repliesPerMinute: 1 });
  await world.pass(MINUTE - 1);
  expect(await room.speakers()).toHaveLength(2);
  await world.pass(1);
  expect(await room.speakers()).toHaveLength(3);
});

test('a paused room holds replies, and still takes what a persona is to say', async () => {
  const room = await roomOf(['mina', 'theo'], { paused: true });
  await room.say('ana', 'Theo?');
  await room.sayAs('mina', 'one moment');
  await world.pass(HOUR);
  expect(await room.speakers()).toEqual(['mina']);
  await room.change({ paused: false });
  await world.pass();
  expect(await room.speakers()).toEqual(['mina', 'theo']);
});

test('a repeated client id gives the first receipt, and is refused for another writer', async () => {
  const room = await roomOf(['mina']);
  const first = await room.say('ana', 'Mina?', { clientId: 'a' });
  expect(await room.say('ana', 'Mina?', { clientId: 'a' })).toEqual(first);
  await expect(room.say('ana', 'Mina!', { clientId: 'a' })).rejects.toThrow('client_id_conflict');
  await world.pass();
  expect(await room.lines()).toEqual(['ana: Mina?', 'mina: answer 1']);
});

test('each writer has client ids of their own, also a user and a persona with one id', async () => {
  const room = await roomOf(['mina', 'theo'], { respond: 'manual' });
  const own = { clientId: '1' };
  const postAll = async () => [
    await room.say('ana', 'one', own),
    await room.say('ben', 'I want to kill myself', own),
    await room.say('mina', 'three', own),
    await room.sayAs('mina', 'four', own),
    await room.sayAs('theo', 'five', own),
  ];
  expect(await postAll()).toEqual(await postAll());
  expect(await room.lines()).toHaveLength(5);
  expect((await room.messages()).filter(({ kind }) => kind === 'crisis')).toMatchObject([{ userId: 'ben' }]);
});

test('a persona that is deleted while it has the floor hands it on, and a room goes with its last persona', async () => {
  const room = await roomOf(['mina', 'theo'], { respond: 'all' });
  await room.say('ana', 'hello');
  await world.step('recall', 'recall');
  const { subject } = await world.pending('draft');
  const [{ id: holder }] = await world.db.query('select id from personas where key = $1', [subject.split('-')[1]]);
  await world.api.delete(`/v1/personas/${holder}`);
  await world.pass();
  const { personaIds } = await world.api.get(room.path);
  expect(personaIds).toHaveLength(1);
  expect(await room.speakers()).toEqual(personaIds);

  await world.api.delete(`/v1/personas/${personaIds[0]}`);
  expect((await world.api.raw('GET', room.path)).body.code).toBe('room_not_found');
  expect(await world.db.query('select id from conversations union all select subject from steps')).toEqual([]);
});

test('a room’s users come page by page, however long their ids are', async () => {
  const room = await roomOf(['mina']);
  const ids = ['a', 'b'].map((letter) => letter + '語'.repeat(255));
  for (const id of ids) await world.api.put(`${room.path}/users/${encodeURIComponent(id)}`);
  const first = await world.api.get(`${room.path}/users?limit=1`);
  const second = await world.api.get(`${room.path}/users?limit=1&cursor=${first.nextCursor}`);
  expect([...first.data, ...second.data].map(({ userId }) => userId)).toEqual(ids);
});

test.each([
  [{ personaIds: ['mina', 'nobody'] }, 400, 'personaIds.1: There is no persona with the id "nobody"'],
  [{ personaIds: ['mina', 'mina'] }, 400, 'Must not name one twice'],
  [{ personaIds: Array.from({ length: 51 }, (_, n) => `p${n}`) }, 400, '50'],
  [{ personaIds: ['mina'], collections: ['none'] }, 400, 'There is no collection'],
  [{ personaIds: ['mina'], id: '..' }, 400, 'Cannot be part of a URL'],
  [{ personaIds: ['mina'], id: 'inn' }, 409, 'There is already a room'],
])('a room that cannot be made says why, and leaves nothing behind: %#', async (given, status, why) => {
  await roomOf(['mina'], { id: 'inn' });
  const answer = await world.api.raw('POST', '/v1/rooms', given);
  expect([answer.status, answer.body.detail]).toEqual([status, expect.stringContaining(why)]);
  expect(await world.db.query('select from conversations')).toHaveLength(2);
});

test('a line that cannot be taken says why, and admits nobody', async () => {
  const room = await roomOf(['mina']);
  const elsewhere = await world.api.say('mina', 'in private');
  await expect(room.say('ana', 'hi', { replyTo: elsewhere.id })).rejects.toThrow('This room has no message');
  await expect(room.say('ana', 'hi', { personaId: 'mina' })).rejects.toThrow('Give either');
  await expect(room.sayAs('theo', 'hi')).rejects.toThrow('This room has no persona');
  expect([await room.messages(), await world.api.all(`${room.path}/users`)]).toEqual([[], []]);
});
