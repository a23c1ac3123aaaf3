import { DAY, MINUTE } from '@kith/contracts';
import { dataOf, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const usage = async () =>
  (await world.api.all('/v1/usage?groupBy=persona,user&purpose=conversation')).map((row) => [
    row.personaId,
    row.userId,
    row.calls,
  ]);

/** Ana has had the one reply that her tier pays for. Each scripted call uses 120 tokens. */
async function withAnaSpent() {
  const plus = { models: { conversation: 'custom/plus' } };
  await world.restart({ tiers: { default: { budget: { tokens: 120 } }, plus } });
  const room = await quietRoom(world, ['mina', 'theo']);
  await room.say('ana', 'Mina, hello');
  await world.pass();
  return room;
}

test('a spent user’s line waits, and a new tier has it answered at once by that tier’s model', async () => {
  const room = await withAnaSpent();
  expect(await dataOf(room, 'user_budget.exceeded')).toMatchObject([{ personaId: 'mina', userId: 'ana' }]);
  expect((await world.api.all('/v1/events')).filter(({ type }) => type.startsWith('user_budget'))).toEqual([]);
  await room.say('ana', 'Theo, hello');
  await world.pass(MINUTE);
  expect((await world.api.get(room.path)).turns).toMatchObject([{ deferred: { reason: 'budget' } }]);
  await world.api.put('/v1/users/ana', { tier: 'plus' });
  await world.pass();
  expect(world.model.named('reply').map(({ body }) => body.model)).toEqual(['scripted', 'plus']);
  expect(await usage()).toEqual([
    ['mina', 'ana', 1],
    ['theo', 'ana', 1],
  ]);
});

test.each([[['ana', 'ben']], [['ben', 'ana']]])(
  'a user with budget is answered beside a spent one: %j',
  async (order) => {
    const room = await withAnaSpent();
    for (const userId of order) {
      await room.say(userId, 'Mina, again');
      if (order[0] === 'ana') await world.pass();
    }
    await world.pass();
    expect(await usage()).toEqual([
      ['mina', 'ana', 1],
      ['mina', 'ben', 1],
    ]);
    const [turn] = await world.api.all('/v1/turns');
    expect(turn).toMatchObject({ userId: 'ben', outcome: 'replied' });
  },
);

test('a spent user holds up no requested turn, and two spent users wait for the next day', async () => {
  const room = await withAnaSpent();
  await room.say('ana', 'Mina, again');
  await world.pass();
  await room.ask('mina');
  await room.say('ben', 'Theo, hello');
  await world.pass();
  expect(await usage()).toEqual([
    ['mina', 'ana', 1],
    ['mina', null, 1],
    ['theo', 'ben', 1],
  ]);
  for (const userId of ['ana', 'ben']) await room.say(userId, 'Mina, more');
  await world.pass(MINUTE);
  expect(await room.speakers()).toHaveLength(3);
  await world.pass(DAY);
  expect(await room.speakers()).toHaveLength(4);
});

test('one persona’s spent budget holds up no other', async () => {
  const room = await quietRoom(world, ['mina', 'theo'], { respond: 'all' });
  await world.api.patch('/v1/personas/mina', { budget: { tokens: 1 } });
  await room.say('ana', 'hello');
  await world.pass(MINUTE);
  expect(await room.speakers()).toEqual(['theo']);
});

test('lines in rooms count toward messagesPerDay together with direct messages', async () => {
  await world.restart({ tiers: { default: { messagesPerDay: 2 } } });
  const room = await quietRoom(world, ['mina']);
  await world.api.say('mina', 'one');
  await room.say('ana', 'two');
  await expect(room.say('ana', 'three')).rejects.toThrow('tier_limit');
  await expect(world.api.say('mina', 'three')).rejects.toThrow('tier_limit');
});

test('each persona has a variant of its own, which its events and usage carry', async () => {
  const room = await quietRoom(world, ['mina', 'theo'], { respond: 'all' });
  await world.api.patch('/v1/personas/theo', {
    variants: { bold: { weight: 1, models: { conversation: 'custom/bold' } } },
  });
  await room.say('ana', 'hello');
  await world.pass();
  const sent = await dataOf(room, 'message.sent');
  expect(Object.fromEntries(sent.map(({ personaId, variant }) => [personaId, variant]))).toEqual({ theo: 'bold' });
  expect(
    world.model
      .named('reply')
      .map(({ body }) => body.model)
      .sort(),
  ).toEqual(['bold', 'scripted']);
  expect((await world.api.get('/v1/personas/theo/variants')).data[0]).toMatchObject({ conversations: 1, replies: 1 });
});

test('a reply that outlives the erasure of its user counts for nobody, and raises no alert', async () => {
  await world.restart({ tiers: { default: { budget: { tokens: 120 } } } });
  const room = await quietRoom(world, ['mina']);
  world.model.scripts.reply = async () => {
    await world.api.delete('/v1/users/ana');
    return { messages: ['too late'] };
  };
  await room.say('ana', 'Mina, hello');
  await world.pass();
  expect(await usage()).toEqual([['mina', null, 1]]);
  expect([await dataOf(room, 'user_budget.exceeded'), await world.db.query('select from budget_alerts')]).toEqual([
    [],
    [],
  ]);
});
