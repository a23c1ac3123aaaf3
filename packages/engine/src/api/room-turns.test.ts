import { DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { speakerOf } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

async function keyFor(settings) {
  return new Api(world.api.url, (await world.api.post('/v1/keys', { name: 'k', ...settings })).key);
}

test('a room’s turn shows its room, its user, its lines and its prompt', async () => {
  const room = await quietRoom(world, ['mina']);
  await world.api.say('mina', 'in private');
  await room.say('ben', 'nice weather');
  const line = await room.say('ana', 'Mina, hello');
  await world.pass();
  const [{ id, conversationId }, ...others] = await world.api.all(`/v1/turns?roomId=${room.id}`);
  const turn = await world.api.get(`/v1/turns/${id}`);
  expect(turn).toMatchObject({ roomId: room.id, personaId: 'mina', userId: 'ana', messageIds: [line.id] });
  expect([others, conversationId]).toEqual([[], expect.not.stringContaining('-')]);
  expect(JSON.stringify(turn.trace)).toContain('nice weather');
});

test('failed turns are counted and retried, by a bound key only if the whole cast is its own', async () => {
  const room = await quietRoom(world, ['mina', 'theo'], { respond: 'all' });
  const { reply } = world.model.scripts;
  world.model.scripts.reply = () => new Raw(401);
  await room.say('ana', 'hello');
  await world.pass();
  expect((await world.api.get('/v1/fleet')).failedTurns).toBe(2);
  const { turns } = await (await keyFor({ role: 'chat' })).get(room.path);
  expect(turns).toMatchObject(
    ['mina', 'theo'].map((personaId) => ({ personaId, failure: { detail: 'The reply failed.' } })),
  );

  world.model.scripts.reply = reply;
  const partial = await keyFor({ role: 'admin', personaIds: ['mina'] });
  expect([await partial.all('/v1/turns'), (await partial.post('/v1/turns/retry')).retried]).toEqual([[], 0]);
  expect(await world.api.post(`/v1/turns/${turns[1].id}/retry`)).toMatchObject({ roomId: room.id, state: 'waiting' });
  const whole = await keyFor({ role: 'admin', personaIds: ['mina', 'theo'] });
  expect((await whole.post('/v1/turns/retry')).retried).toBe(1);
  await world.pass();
  expect((await room.speakers()).sort()).toEqual(['mina', 'theo']);
});

test('a turn in line, held by the cap or in a paused room says so', async () => {
  const room = await quietRoom(world, ['mina', 'theo', 'ida'], { respond: 'all', repliesPerMinute: 1 });
  const waits = async () => (await world.api.get('/v1/fleet')).waiting.map(({ reason, turns }) => [reason, turns]);
  await room.say('ana', 'hello');
  await world.together('recall');
  expect((await waits()).sort()).toEqual([
    ['floor', 2],
    ['model', 1],
  ]);
  await world.pass();
  expect(await waits()).toEqual([['floor', 2]]);
  await room.change({ paused: true });
  expect(await world.api.all('/v1/turns?waiting=paused')).toHaveLength(2);
});

test.each([
  ['its pause', '/v1/personas/mina'],
  ['the fleet’s pause', '/v1/fleet'],
])('a persona answers after %s', async (_, path) => {
  const room = await quietRoom(world, ['mina']);
  await world.api.patch(path, { paused: true });
  await room.say('ana', 'Mina, hello');
  await world.pass(HOUR);
  expect(await room.speakers()).toEqual([]);
  await world.api.patch(path, { paused: false });
  await world.pass();
  expect(await room.speakers()).toEqual(['mina']);
});

test('a change of availability reaches a seat, and a persona’s leave holds for it alone, in that room', async () => {
  const room = await quietRoom(world, ['mina', 'theo']);
  const { reply } = world.model.scripts;
  await world.api.put('/v1/personas/mina/availability', { mode: 'offline', until: iso(world.clock.now() + DAY) });
  await room.say('ana', 'Mina, hello');
  await world.pass();
  await world.api.delete('/v1/personas/mina/availability');
  const availability = { mode: 'offline', reason: 'bath', minutes: 30 };
  world.model.scripts.reply = () => ({ messages: ['off I go'], availability });
  await world.pass();

  world.model.scripts.reply = reply;
  await room.say('ana', 'Mina and Theo, still there?');
  const { conversationId } = await world.api.say('mina', 'and here?');
  await world.pass(MINUTE);
  expect([await room.speakers(), (await world.api.bubbles(conversationId)).length]).toEqual([['mina', 'theo'], 1]);
  await world.pass(HOUR);
  expect(await room.speakers()).toEqual(['mina', 'theo', 'mina']);
});

test('a line that one persona’s model refuses fails one turn of it, even if it was for nobody', async () => {
  const room = await quietRoom(world, ['mina', 'theo']);
  const { reply } = world.model.scripts;
  const refusal = new Raw(400, { error: { message: 'flagged by moderation' } });
  world.model.scripts.reply = (call) =>
    speakerOf(call) === 'Mina' && call.prompt.includes('vile') ? refusal : reply();
  await room.say('ben', 'something vile');
  for (const text of ['Mina, the vile thing?', 'Mina, hello', 'Mina, again', 'Theo, hello']) {
    await room.say('ana', text);
    await world.pass();
  }
  expect(await dataOf(room, 'turn.failed')).toMatchObject([{ code: 'model_refused' }]);
  expect(await room.speakers()).toEqual(['mina', 'mina', 'theo']);
  expect(lastPrompt(world)).toContain('the vile thing');
});

test('an undelivered bubble leaves prompts, and draws no answer from another persona', async () => {
  const room = await quietRoom(world, ['mina', 'theo']);
  const { id } = await room.sayAs('mina', 'Theo, a lost word');
  expect(await world.api.patch(`/v1/messages/${id}`, { status: 'undelivered' })).toMatchObject({
    status: 'undelivered',
  });
  await world.pass();
  expect(await dataOf(room, 'turn.completed')).toMatchObject([{ personaId: 'theo', outcome: 'silent' }]);
  await room.say('ana', 'Theo, hello');
  await world.pass();
  expect(world.model.named('reply')).toHaveLength(1);
  expect(lastPrompt(world)).not.toContain('lost word');
});

test('an undelivered disclosure is sent to its user again', async () => {
  const room = await quietRoom(world, ['mina'], {}, { disclosure: 'message' });
  const notices = async () => (await room.messages()).filter(({ kind }) => kind === 'disclosure');
  for (const userId of ['ana', 'ben']) await room.say(userId, 'hello');
  await world.api.patch(`/v1/messages/${(await notices())[0].id}`, { status: 'undelivered' });
  for (const userId of ['ana', 'ben']) await room.say(userId, 'hello again');
  expect((await notices()).map(({ userId }) => userId)).toEqual(['ana', 'ben', 'ana']);
});

test('a room’s bubble takes no feedback', async () => {
  const room = await quietRoom(world, ['mina']);
  const { id } = await room.sayAs('mina', 'hello');
  await expect(world.api.post(`/v1/messages/${id}/feedback`, { rating: 'up' })).rejects.toThrow(
    'this one is in a room',
  );
});
