import { DAY, HOUR, iso, LIMITS, MINUTE } from '@kith/contracts';
import { situationIn } from '@kith/fixtures/acting';
import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const spoken = async (room) => (await room.messages()).flatMap(({ personaId, turnId }) => (personaId ? turnId : []));
const waitOf = async (id) => (await world.api.get(`/v1/turns/${id}`)).waiting.reason;

test('requests wait through a pause with no step due, and are then spoken in order, each with its instruction', async () => {
  const room = await quietRoom(world, ['mina', 'theo'], { respond: 'manual', paused: true, pace: 'human' });
  await world.api.put('/v1/users/ana', { minor: true });
  await room.say('ana', 'Mina, hello');
  const cast = ['mina', 'mina', 'theo', 'mina', 'theo'];
  const ids = [];
  for (const [at, personaId] of cast.entries()) ids.push(await room.ask(personaId, { instruction: `topic ${at}` }));
  await world.pass(MINUTE);
  expect([await waitOf(ids[0]), await waitOf(ids[2])]).toEqual(['paused', 'floor']);
  expect([await world.pending('open'), await world.pending('recall')]).toEqual([undefined, undefined]);

  await room.change({ paused: false });
  await world.pass(HOUR);
  expect(await spoken(room)).toEqual(ids);
  const reasons = world.model.named('reply').map((call) => situationIn(call).youWriteFirst.why);
  expect(reasons).toEqual(cast.map((_, at) => `topic ${at}`));
  expect(await dataOf(room, 'turn.completed')).toMatchObject(
    ids.map((turnId) => ({ turnId, trigger: 'operator', outcome: 'replied' })),
  );
  expect(await world.db.query("select from steps where kind = 'open'")).toEqual([]);
});

test('a request gets its turn with a persona whose lines never stop', async () => {
  const room = await quietRoom(world, ['mina']);
  let [calls, turnId] = [0, ''];
  world.model.scripts.reply = async () => {
    turnId ||= await room.ask('mina');
    if (++calls < 12) await room.say('ana', `Mina, line ${calls}`);
    return { messages: [`answer ${calls}`] };
  };
  await room.say('ana', 'Mina, hello');
  await world.pass(HOUR);
  expect((await spoken(room))[0]).toBe(turnId);
});

test('new lines do not void the job that is about to open a request', async () => {
  const room = await quietRoom(world, ['mina', 'theo']);
  const turnId = await room.ask('mina');
  const job = await world.pending('open');
  await room.say('ana', 'Theo, hello');
  await world.run(job);
  expect(await waitOf(turnId)).toBe('model');
});

test('a sleeping persona speaks at once, and answers its waiting lines in the requested turn', async () => {
  const room = await quietRoom(world, ['mina']);
  await world.api.put('/v1/personas/mina/availability', { mode: 'offline', until: iso(world.clock.now() + DAY) });
  const line = await room.say('ana', 'Mina, hello');
  await world.pass();
  const turnId = await room.ask('mina', { instruction: 'ring the bell' });
  await world.pass();
  expect(await spoken(room)).toEqual([turnId]);
  expect(lastPrompt(world)).toContain('ring the bell');
  expect(await dataOf(room, 'turn.completed')).toMatchObject([
    { outcome: 'interrupted', messageIds: [] },
    { turnId, outcome: 'replied', messageIds: [line.id] },
  ]);
});

test('a line during its draft does not drop a request', async () => {
  const room = await quietRoom(world, ['mina']);
  const turnId = await room.ask('mina', { instruction: 'ring the bell' });
  await world.step('open', 'recall');
  await room.say('ana', 'Mina, wait');
  await world.pass();
  expect(await spoken(room)).toEqual([turnId]);
  expect(lastPrompt(world)).toMatch(/(?=.*ring the bell)(?=.*Mina, wait)/s);
});

test.each([
  ['paused', { paused: true }, { paused: false }],
  ['budget', { budget: { tokens: 1 } }, { budget: null }],
])('a persona that waits for the reason %s is overtaken, and speaks later', async (reason, held, freed) => {
  const room = await quietRoom(world, ['mina', 'theo']);
  await world.api.patch('/v1/personas/mina', held);
  const [first, second] = [await room.ask('mina'), await room.ask('mina')];
  const other = await room.ask('theo');
  await world.pass(MINUTE);
  expect([await spoken(room), await waitOf(first)]).toEqual([[other], reason]);
  await world.api.patch('/v1/personas/mina', freed);
  await world.pass(MINUTE);
  expect(await spoken(room)).toEqual([other, first, second]);
});

test('a pause of the fleet keeps the order', async () => {
  const room = await quietRoom(world, ['mina', 'theo']);
  await world.api.patch('/v1/fleet', { paused: true });
  const ids = [await room.ask('mina'), await room.ask('mina'), await room.ask('theo')];
  await world.pass(MINUTE);
  await world.api.patch('/v1/fleet', { paused: false });
  await world.pass();
  expect(await spoken(room)).toEqual(ids);
});

test('the requests of a persona that leaves end with events, and the next one speaks', async () => {
  const room = await quietRoom(world, ['mina', 'theo'], { repliesPerMinute: 1 });
  const ids = [await room.ask('theo'), await room.ask('mina'), await room.ask('mina'), await room.ask('theo')];
  await world.pass();
  await room.change({ personaIds: ['theo'] });
  await world.pass(HOUR);
  expect(await spoken(room)).toEqual([ids[0], ids[3]]);
  expect((await dataOf(room, 'turn.completed')).map(({ turnId }) => turnId).sort()).toEqual(ids.toSorted());
});

test('a clientId is unique in the room, and too many waiting requests are refused', async () => {
  const room = await quietRoom(world, ['mina', 'theo'], { paused: true });
  const turnId = await room.ask('mina', { clientId: 'a' });
  await expect(room.ask('theo', { clientId: 'a' })).rejects.toThrow('client_id_conflict');
  await expect(room.ask('ida')).rejects.toThrow('This room has no persona');
  for (let made = 1; made < LIMITS.requestedTurns; made++) await room.ask('theo');
  await expect(room.ask('theo')).rejects.toThrow('Too many');
  expect(await room.ask('mina', { clientId: 'a' })).toBe(turnId);
});

test('a persona that writes first in direct chats never does so in a room', async () => {
  const room = await quietRoom(world, ['mina'], {}, { openers: true });
  await room.say('ana', 'Mina, hello');
  await world.api.patch('/v1/personas/mina', { openers: false });
  await world.api.patch('/v1/personas/mina', { openers: true });
  await world.pass(10 * DAY);
  expect(await room.speakers()).toEqual(['mina']);
});
