import { DAY, HOUR } from '@kith/contracts';
import { Stage, say, use } from '@kith/fixtures/acting';
import { dataOf, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

async function staged(persona = {}) {
  const stage = await new Stage(world).set(null, persona);
  await world.api.put('/v1/personas/mina/actions/set_reminder', {});
  return stage;
}

const remind = (when) => use('set_reminder', { about: 'the bins', ...when });
const MONDAYS = { repeat: 'weekly', days: ['monday'], time: '09:00' };
const triggers = () => world.api.all('/v1/triggers');

async function remindersIn({ conversationId }) {
  const events = await world.api.events(conversationId);
  return events.flatMap(({ type, timestamp, data }) =>
    type === 'message.sent' && data.trigger === 'reminder' && !data.kind
      ? `${timestamp.slice(5, 16)} ${data.text}`
      : [],
  );
}

test("it keeps the user's hour for a minor who has opted out, outlives a failing model, and is cancelled weeks later", async () => {
  const stage = await staged();
  await world.api.put('/v1/users/ana', { timezone: 'America/New_York', minor: true });
  await stage.chat('stop texting me', say('ok'));
  await stage.chat('remind me every Monday', remind(MONDAYS), say('ok'), say('bins!'), new Raw(401), remind(MONDAYS));
  await world.pass(17 * DAY);
  expect(await remindersIn(stage)).toEqual([
    '03-01T14:00 bins!',
    '03-08T14:00 Reminder: the bins',
    '03-15T13:00 Reminder: the bins',
  ]);
  // The persona tried to set another while it gave the third.
  const [{ id }, ...others] = await stage.calls();
  expect(others).toEqual([]);

  await stage.chat('stop that', use('cancel_reminder', { id }), say('stopped'));
  expect(stage.prompt).toContain('It was set, and then cancelled.');
  expect([await triggers(), await world.pending('trigger')]).toEqual([[], undefined]);
});

test('a later opt-out holds it back until openers are on again, unlike one in the turn that set it', async () => {
  const stage = await staged();
  const stopping = (reply) => ({ ...reply, stopOpeners: true });
  const daily = remind({ repeat: 'daily', time: '09:00' });
  await stage.chat('only text me about the bins', stopping(daily), stopping(say('ok')), say('bins!'));
  await world.pass(DAY);
  await stage.chat('stop texting me', say('ok'), say('bins again!'));
  await world.pass(DAY);
  expect(await triggers()).toMatchObject([{ last: { reason: 'opted_out' } }]);
  await world.api.patch(`/v1/conversations/${stage.conversationId}`, { openers: null });
  await world.pass(DAY);
  expect(await remindersIn(stage)).toEqual(['03-02T09:00 bins!', '03-04T09:00 bins again!']);
});

test('a pause of many days leaves one reminder to give, and none once it is deleted', async () => {
  const stage = await staged();
  const pauseFor = async (ms, meanwhile) => {
    await world.api.patch(`/v1/conversations/${stage.conversationId}`, { paused: true });
    await world.pass(ms);
    await meanwhile?.();
    await world.api.patch(`/v1/conversations/${stage.conversationId}`, { paused: false });
    await world.pass(HOUR);
  };
  await stage.chat('remind me daily', remind({ repeat: 'daily', time: '09:00' }), say('ok'), say('bins!'));
  await pauseFor(4 * DAY);
  await pauseFor(DAY, async () => world.api.delete(`/v1/triggers/${(await triggers())[0].id}`));
  expect(await remindersIn(stage)).toEqual([expect.stringContaining('bins!')]);
});

test.each([
  [{ repeat: 'daily', time: '7:05' }, '2027-03-02T07:05'],
  [{ repeat: 'weekdays', time: '13:00', days: [] }, '2027-03-01T13:00'],
  [{ repeat: 'weekly', time: '08:00', days: ['sunday', 'thursday'] }, '2027-03-04T08:00'],
  [{ repeat: 'monthly', time: '00:00', dayOfMonth: 31 }, '2027-03-31T00:00'],
])('%j comes first at %s', async (when, first) => {
  await (await staged()).chat('remind me', remind(when));
  expect(await triggers()).toMatchObject([{ nextAt: `${first}:00.000Z` }]);
});

test('arguments that do not make one schedule are invalid, and say why', async () => {
  const stage = await staged();
  const cases = [
    [{ repeat: 'daily' }, 'give "time"'],
    [{ ...MONDAYS, inMinutes: 5 }, 'neither "at" nor'],
    [{ ...MONDAYS, days: [] }, 'Give the "days"'],
    [{ ...MONDAYS, repeat: 'daily' }, '"days" only with'],
    [{ repeat: 'monthly', time: '09:00' }, 'Give the "dayOfMonth"'],
    [{ inMinutes: 5, time: '09:00' }, 'only with "repeat"'],
    [{ repeat: 'daily', time: '24:00' }, 'must match pattern'],
  ];
  for (const [when] of cases) await stage.chat('remind me', remind(when), say('hm'));
  expect(await stage.calls()).toMatchObject(
    cases.map(([, error]) => ({ status: 'invalid', error: expect.stringContaining(error) })),
  );
  expect(await triggers()).toEqual([]);
});

test("it counts among the user's 20, and an operator may pause or delete it but not reword it", async () => {
  const stage = await staged();
  for (let n = 0; n < 20; n++) await stage.chat('more', remind({ ...MONDAYS, about: `task ${n}` }), say('ok'));
  await stage.chat('more', remind({ inMinutes: 5 }), say('no'));
  expect((await stage.calls()).at(-1)).toMatchObject({
    status: 'refused',
    error: 'The user already has 20 reminders.',
  });

  const path = `/v1/triggers/${(await triggers())[0].id}`;
  expect(await world.api.raw('PATCH', path, { text: 'Buy now.' })).toMatchObject({ status: 400 });
  await world.api.patch(path, { paused: true });
  await world.api.delete(path);
  await stage.chat('more', remind({ inMinutes: 5 }), say('ok'));
  expect(stage.prompt).toContain('It was set, and then cancelled.');
  expect((await stage.calls()).at(-1).status).toBe('succeeded');
});

test('in a room it keeps its own user’s clock, and goes when that user is erased or dismissed', async () => {
  const room = await quietRoom(world, ['ada', 'bo']);
  await world.api.put('/v1/personas/bo/actions/set_reminder', {});
  await world.api.put('/v1/users/ana', { timezone: 'Asia/Tokyo' });
  const answers = [];
  world.model.scripts.reply = () => answers.shift() ?? new Raw(401);
  for (const [userId, about] of [
    ['ana', 'my insulin'],
    ['ben', 'the bus'],
  ]) {
    answers.push(remind({ repeat: 'daily', time: '06:00', about }), say('ok'));
    await room.say(userId, 'Bo, remind me');
    await world.pass();
  }
  await world.pass(9 * HOUR);
  expect((await dataOf(room, 'message.sent')).at(-1)).toMatchObject({
    personaId: 'bo',
    text: expect.stringContaining('my insulin'),
  });

  await world.api.delete('/v1/users/ana');
  await world.pass(HOUR);
  expect(await triggers()).toMatchObject([{ instruction: 'the bus' }]);
  await world.api.delete(`${room.path}/users/ben`);
  await world.pass(DAY);
  expect(await triggers()).toEqual([]);
  expect(JSON.stringify(await dataOf(room, 'message.sent'))).not.toContain('Reminder: the bus');
});

test('the offline model sets one from a sentence, and cancels it', async () => {
  await world.restart({ model: 'offline', modelUrl: undefined });
  const stage = await staged();
  await stage.chat('Remind me every Monday and Thursday at 7pm to water the plants');
  expect(await triggers()).toMatchObject([{ cron: '0 19 * * 1,4' }]);
  await world.pass(8 * DAY);
  expect((await remindersIn(stage)).filter((line) => line.includes('water the plants'))).toHaveLength(3);
  await stage.chat('Please stop reminding me');
  expect(await triggers()).toEqual([]);
});
