import { HOUR } from '@kith/contracts';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { describe, expect, test } from 'vitest';

const world = useWorld();

async function roomOf(personaIds, settings = {}) {
  const room = await TestRoom.of(world.api, personaIds, { respond: 'natural', ...settings });
  await world.pass();
  let count = 0;
  world.model.scripts.reply = () => ({ messages: [`answer ${++count}`] });
  return room;
}

/** Lists the data of the entries with this name, in the traces of the turns that have spoken. */
async function traced(room, name) {
  const turnIds = new Set((await room.messages()).flatMap(({ turnId }) => turnId ?? []));
  const turns = await Promise.all([...turnIds].map((id) => world.api.get(`/v1/turns/${id}`)));
  return turns.flatMap(({ trace }) => trace.filter((entry) => entry.name === name).map(({ data }) => data));
}
const reasons = async (room) => (await traced(room, 'turn.cued')).map(({ why }) => why);

const sendAway = (id) =>
  world.api.put(`/v1/personas/${id}/availability`, {
    mode: 'offline',
    until: new Date(world.clock.now() + HOUR).toISOString(),
  });

test("a lone person's burst draws one voice, which the next line then goes to", async () => {
  const room = await roomOf(['mina', 'theo', 'ida']);
  for (const text of ['hi', 'so', 'anyone there?']) expect((await room.say('ana', text)).addressedTo).toEqual([]);
  await world.pass();
  const speakers = await room.speakers();
  expect(speakers).toHaveLength(1);
  expect((await room.say('ana', 'how are you?')).addressedTo).toEqual(speakers);
  await world.pass();
  expect(await reasons(room)).toEqual(['talkative', 'burst', 'burst', 'talking']);
});

test('a call to the room goes to one who is present, when the persona in the talk is away', async () => {
  const room = await roomOf(['mina', 'theo']);
  await sendAway('mina');
  await room.say('ana', 'Mina?');
  await room.say('ana', 'anyone there?');
  await world.pass();
  expect(await room.speakers()).toEqual(['theo']);
});

test('a line for nobody reaches the one who is present, however many with a better claim are away', async () => {
  const away = ['mina', 'theo', 'ida', 'noor'];
  const room = await roomOf([...away, 'olek']);
  for (const id of away) {
    await world.api.patch(`/v1/personas/${id}`, { inRooms: { keywords: ['tulip'] } });
    await sendAway(id);
  }
  await room.say('ana', 'I like tulips');
  await world.pass(2 * HOUR);
  expect(await room.speakers()).toEqual(['olek']);
});

test('a change of a nickname or a keyword holds from the next line on', async () => {
  const room = await roomOf(['mina', 'theo']);
  for (const id of ['mina', 'theo']) await world.api.patch(`/v1/personas/${id}`, { inRooms: { talkativeness: 0 } });
  await room.say('ana', 'Mimi, do you have tulips?');
  await world.pass(HOUR);
  expect(world.model.named('reply')).toEqual([]);

  await world.api.patch('/v1/personas/mina', { inRooms: { nicknames: ['Mimi'] } });
  await world.api.patch('/v1/personas/theo', { inRooms: { keywords: ['tulip'] } });
  await room.say('ana', 'I like tulips');
  await world.pass();
  await room.say('ana', 'Mimi?');
  await world.pass();
  expect([await room.speakers(), await reasons(room)]).toEqual([
    ['theo', 'mina'],
    ['keyword', 'name'],
  ]);
});

describe('with a `speaker` model', () => {
  const choosing = (name) => (call) => {
    const { characters } = JSON.parse(call.body.messages.at(-1).content);
    return { speaker: characters.find((character) => character.name === name).number };
  };

  async function tiedRoom(script = choosing('Ida')) {
    await world.restart({ models: { speaker: 'custom/chooser' } });
    world.model.scripts.next_speaker = script;
    return roomOf(['mina', 'theo', 'ida']);
  }

  test('it chooses among equals in a step, once for a burst, and a repeated job changes nothing', async () => {
    const room = await tiedRoom();
    await room.say('ana', 'hi');
    await room.say('ana', 'what a day');
    expect(world.model.named('next_speaker')).toEqual([]);
    const step = await world.pending('speaker');
    await world.pass();
    await world.run(step);
    await world.pass();
    expect([await room.speakers(), await reasons(room)]).toEqual([['ida'], ['talkative', 'burst']]);
    expect(await traced(room, 'speaker.chosen')).toMatchObject([{ by: 'model', model: 'custom/chooser' }]);
    expect((await world.api.get('/v1/usage?purpose=speaker')).data).toMatchObject([{ calls: 1 }]);
  });

  test('a room is not quiet while it chooses', async () => {
    const room = await tiedRoom();
    await room.say('ana', 'hi');
    expect(await world.api.get(room.path)).toMatchObject({ choosing: true, turns: [] });
    await world.step('speaker');
    expect(await world.api.get(room.path)).toMatchObject({ choosing: false, turns: [{ personaId: 'ida' }] });
  });

  test('it is not asked when one persona has the best claim, or when nobody will answer', async () => {
    const room = await tiedRoom();
    await world.api.patch('/v1/personas/theo', { inRooms: { keywords: ['bike'] } });
    await room.say('ana', 'my bike broke');
    await room.say('ben', 'ana, bad luck');
    await room.say('ana', 'it is');
    await world.pass();
    expect([await room.speakers(), world.model.named('next_speaker')]).toEqual([['theo'], []]);
  });

  test.each([
    ['fails', () => new Raw(503), 'failed'],
    ['names no candidate', () => ({ speaker: 7 }), 'failed'],
    ['never answers', () => new Promise(() => {}), 'slow'],
  ])(
    'the draw stands if it %s',
    async (_, script, skipped) => {
      const room = await tiedRoom(script);
      await room.say('ana', 'hi');
      await world.pass();
      const [chosen] = await traced(room, 'speaker.chosen');
      expect(chosen).toMatchObject({ by: 'draw', skipped });
      expect(await room.speakers()).toEqual([chosen.among[0]]);
    },
    60_000,
  );

  test('another answers if the chosen one leaves during the call', async () => {
    const room = await tiedRoom(async (call) => {
      await room.change({ personaIds: ['mina', 'theo'] });
      return choosing('Ida')(call);
    });
    await room.say('ana', 'hi');
    await world.pass();
    expect(await room.speakers()).toEqual([expect.stringMatching(/mina|theo/)]);
  });

  test('a pause calls no model and loses no line, and a deleted room leaves no step', async () => {
    const room = await tiedRoom();
    await room.say('ana', 'hi');
    await room.change({ paused: true });
    await world.pass();
    await room.change({ paused: false });
    await world.pass(HOUR);
    expect([(await room.speakers()).length, world.model.named('next_speaker')]).toEqual([1, []]);

    const { id } = await world.api.post('/v1/rooms', { personaIds: ['mina', 'theo'] });
    await new TestRoom(world.api, id).say('ana', 'hi');
    expect(await world.pending('speaker')).toBeDefined();
    await world.api.delete(`/v1/rooms/${id}`);
    expect(await world.pending('speaker')).toBeUndefined();
  });
});
