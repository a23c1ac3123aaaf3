import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const upTo = (maximum, initial = 0) => ({ type: 'integer', maximum, default: initial });
const keep = (id, properties) => world.api.patch(`/v1/personas/${id}`, { state: { type: 'object', properties } });

async function stage() {
  const room = await quietRoom(world, ['mina', 'theo', 'ida']);
  await keep('mina', { gold: upTo(100), trust: upTo(10) });
  await keep('theo', { gold: upTo(5, 1), dread: upTo(10) });
  return room;
}

test('each persona sees and changes its own properties, and drops no other’s', async () => {
  const room = await stage();
  async function change(name, state) {
    world.model.scripts.reply = () => ({ messages: [`so says ${name}`], state });
    await room.say('ana', `${name}, go on`);
    await world.pass();
  }
  await change('Mina', { gold: 50, trust: 3 });
  expect(lastPrompt(world)).not.toContain('dread');
  // Theo's schema does not take this much gold.
  await change('Theo', { dread: 2 });
  await change('Ida', { gold: 0 });
  const state = { gold: 50, trust: 3, dread: 2 };
  expect((await world.api.get(room.path)).state).toEqual(state);
  expect((await world.api.all('/v1/rooms'))[0].state).toEqual(state);
  expect(await dataOf(room, 'state.changed')).toMatchObject([
    { personaId: 'mina', by: 'persona', previous: { gold: 0, trust: 0, dread: 0 } },
    { personaId: 'theo', state },
  ]);
});

test('an operator’s change must fit every schema that has the property, and a refused one changes nothing', async () => {
  const room = await stage();
  await expect(room.change({ name: 'Inn', state: { gold: 6 } })).rejects.toThrow('state.gold: Must be <= 5');
  await expect(room.change({ state: { luck: 1 } })).rejects.toThrow('state.luck: Unknown property');
  expect(await room.change({ state: { trust: 4, dread: 2 } })).toMatchObject({ name: null, state: { trust: 4 } });
  expect((await room.change({ state: { trust: null } })).state).toEqual({ gold: 0, trust: 0, dread: 2 });
  expect((await room.change({ state: null })).state).toEqual({ gold: 0, trust: 0, dread: 0 });
  expect((await room.change({ personaIds: ['mina'], state: { gold: 6 } })).state).toEqual({ gold: 6, trust: 0 });
  expect((await dataOf(room, 'state.changed')).map(({ by }) => by)).toEqual(Array(4).fill('operator'));
});

test('a new room’s state is checked too', async () => {
  await stage();
  const make = (personaIds, state) => world.api.post('/v1/rooms', { personaIds, state });
  await expect(make(['theo'], { gold: 6 })).rejects.toThrow('Must be <= 5');
  await expect(make(['ida'], { gold: 1 })).rejects.toThrow("None of the room's personas has");
  expect((await make(['ida'])).state).toBeNull();
  expect((await make(['ida', 'theo'], { dread: 1 })).state).toEqual({ gold: 1, dread: 1 });
});

test('a change that an operator makes while the model writes stays beside the model’s', async () => {
  const room = await stage();
  world.model.scripts.reply = async () => {
    await room.change({ state: { dread: 9, gold: 2 } });
    return { messages: ['very well'], state: { trust: 1 } };
  };
  await room.say('ana', 'Mina, go on');
  await world.pass();
  expect((await world.api.get(room.path)).state).toEqual({ gold: 2, trust: 1, dread: 9 });
});
