import { DAY, HOUR, iso } from '@kith/contracts';
import { Stage, say, use } from '@kith/fixtures/acting';
import { dataOf, quietRoom } from '@kith/fixtures/room-stage';
import { START, useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const cancel = (id) => world.api.raw('DELETE', `/v1/turns/${id}`);
const refusal = (why) => ({
  status: 409,
  body: { code: 'turn_not_cancellable', detail: expect.stringContaining(why) },
});

test('a planned opener is cancelled once, with an event, and is never said', async () => {
  const stage = await new Stage(world).set(null);
  await stage.chat('hi', say('hello'));
  const { turnId } = await world.api.post(`/v1/conversations/${stage.conversationId}/openers`, {
    at: iso(START + HOUR),
  });
  expect((await cancel(turnId)).status).toBe(204);
  expect(await cancel(turnId)).toMatchObject(refusal('it has ended'));
  expect(await world.pending('open')).toBeUndefined();
  await world.pass(2 * HOUR);
  expect(await stage.bubbles()).toEqual(['hello']);
  expect((await world.api.events(stage.conversationId)).filter(({ data }) => data.turnId === turnId)).toMatchObject([
    { type: 'turn.completed', data: { outcome: 'silent', trigger: 'opener' } },
  ]);
});

test('a turn that answers a message, has begun or does not exist is refused', async () => {
  const stage = await new Stage(world).set(null);
  expect(await cancel(await stage.post('hi', say('hello'), say('me again')))).toMatchObject(
    refusal('answers a message'),
  );
  await world.pass();
  const { turnId } = await world.api.post(`/v1/conversations/${stage.conversationId}/openers`, { at: iso(START) });
  await world.step('open', 'recall');
  expect(await cancel(turnId)).toMatchObject(refusal('it has begun'));
  await world.pass();
  expect(await stage.bubbles()).toEqual(['hello', 'me again']);
  expect(await cancel('turn_none')).toMatchObject({ status: 404, body: { code: 'turn_not_found' } });
});

test('the persona knows that a reminder was cancelled', async () => {
  const stage = await new Stage(world).set(null);
  await world.api.put('/v1/personas/mina/actions/set_reminder', {});
  await stage.chat('remind me', use('set_reminder', { about: 'the oven', inMinutes: 60 }), say('ok'));
  const [{ id }] = await world.api.all('/v1/turns?state=waiting');
  expect((await cancel(id)).status).toBe(204);
  await stage.chat('hey', say('hello'));
  expect(stage.prompt).toContain('It was set, and then cancelled.');
  expect(stage.prompt).not.toContain('cancel_reminder');
  await world.pass(DAY);
  expect(await stage.bubbles()).toEqual(['ok', 'hello']);
});

test("a room's requests are cancelled, queued or held by a pause, and the rest are spoken", async () => {
  const room = await quietRoom(world, ['ada', 'bo'], { respond: 'manual' });
  await world.api.patch(room.path, { paused: true });
  const ask = async (personaId) => (await world.api.post(`${room.path}/turns`, { personaId })).turnId;
  const [held, queued, kept] = [await ask('ada'), await ask('ada'), await ask('bo')];
  await world.pass();
  expect([(await cancel(queued)).status, (await cancel(held)).status]).toEqual([204, 204]);
  await world.api.patch(room.path, { paused: false });
  await world.pass(HOUR);
  expect((await dataOf(room, 'turn.completed')).map(({ turnId, outcome }) => [turnId, outcome])).toEqual([
    [queued, 'silent'],
    [held, 'silent'],
    [kept, 'replied'],
  ]);
});
