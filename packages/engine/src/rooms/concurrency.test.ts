import { DAY, STEP_KINDS } from '@kith/contracts';
import { dataOf, quietRoom } from '@kith/fixtures/room-stage';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { dueSteps } from '@kith/store';
import { expect, test } from 'vitest';

const world = useWorld();

// Only the fleet suite's PostgreSQL runs these transactions side by side.
test('rooms that share personas and users settle every line, while steps and operators work at once', async () => {
  const { api, db, clock } = world;
  const cast = ['mina', 'theo', 'ida'];
  const first = await quietRoom(world, cast);
  const second = new TestRoom(api, (await api.post('/v1/rooms', { personaIds: cast.toReversed() })).id);
  const addressed = [];
  async function write(room, userId, text) {
    const { id, addressedTo } = await room.say(userId, text);
    addressed.push(...addressedTo.map((personaId) => `${personaId} ${id}`));
  }

  for (let round = 0; round < 12; round++) {
    const [personaId, paused] = [cast[round % 3], round % 4 === 2];
    await Promise.all([
      ...(await dueSteps(db, STEP_KINDS, clock.now(), 100)).map((step) => world.run(step)),
      ...[first, second].flatMap((room) => [
        write(room, `user${round}`, `Mina and Theo, round ${round}`),
        write(room, 'ana', `Ida, round ${round}`),
        room.ask('theo'),
        room.change({ personaIds: round % 2 ? ['theo', 'mina'] : cast }),
      ]),
      api.say(personaId, `in private ${round}`),
      api.patch(`/v1/personas/${personaId}`, { paused }),
      api.patch('/v1/fleet', { paused: round % 5 === 3 }),
      api.put('/v1/users/ana', { minor: paused }),
    ]);
  }
  for (const id of cast) await api.patch(`/v1/personas/${id}`, { paused: false });
  await world.pass(DAY);

  expect(world.logged.filter(({ msg }) => /crashed|given up|request failed/.test(msg))).toEqual([]);
  expect((await api.all('/v1/turns')).filter(({ endedAt }) => !endedAt)).toEqual([]);
  const completed = [...(await dataOf(first, 'turn.completed')), ...(await dataOf(second, 'turn.completed'))];
  const settled = completed.flatMap(({ personaId, messageIds }) => messageIds.map((id) => `${personaId} ${id}`));
  expect(settled.sort()).toEqual(addressed.sort());
});
