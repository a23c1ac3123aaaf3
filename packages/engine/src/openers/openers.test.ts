import { DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import { localTime } from '@kith/core';
import { START, useWorld } from '@kith/fixtures/world';
import { dueSteps } from '@kith/store';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';

const world = useWorld();
beforeEach(() => {
  world.model.scripts.reply = ({ prompt }) => ({ messages: [prompt.includes('youWriteFirst') ? 'opener' : 'reply'] });
});

async function chat(settings = {}, text = 'hi') {
  const personaId = await world.api.persona({ openers: true, memory: 'off', models: { schedule: 'off' }, ...settings });
  const { conversationId } = await world.api.say(personaId, text);
  await world.pass();
  return { personaId, id: conversationId, path: `/v1/conversations/${conversationId}/openers` };
}

async function openerTimes(id) {
  const events = await world.api.events(id);
  return events
    .filter(({ type, data }) => type === 'message.sent' && data.trigger === 'opener')
    .map(({ timestamp }) => Date.parse(timestamp));
}

const outcomeOf = async ({ turnId }) => (await world.api.get(`/v1/turns/${turnId}`)).outcome;

test('after a silence a persona writes first, with doubling waits, stops after three, and starts again once answered', async () => {
  const { id, personaId } = await chat();
  await world.pass(20 * DAY);
  const times = await openerTimes(id);
  expect(times.map((time, index) => Math.floor((time - (times[index - 1] ?? START)) / DAY))).toEqual([1, 2, 4]);
  expect(await world.db.query('select from steps')).toEqual([]);

  await world.api.say(personaId, 'sorry, busy week');
  await world.pass(2 * DAY);
  expect(await openerTimes(id)).toHaveLength(4);
});

test("an opener waits until the persona is free and it is not the user's night", async () => {
  await world.api.put('/v1/users/ana', { timezone: 'Asia/Tokyo' });
  const { id } = await chat({ routine: [{ start: '12:30', end: '02:00', activity: 'work' }] });
  await world.pass(10 * DAY);
  const times = await openerTimes(id);
  expect(times).toHaveLength(3);
  for (const time of times)
    expect([localTime(time, 'UTC').time >= '02:00', localTime(time, 'UTC').time < '12:30']).toEqual([true, true]);
  await world.api.put('/v1/users/ana', { timezone: 'America/Los_Angeles' });
  const other = await chat();
  await world.pass(10 * DAY);
  for (const time of await openerTimes(other.id))
    expect(localTime(time, 'America/Los_Angeles').time).toMatch(/^(0[89]|1\d|2[01])/);
});

test('something from its day is a reason sooner, up to the daily cap', async () => {
  await world.restart({ openersPerDay: 1 });
  const { id, personaId } = await chat();
  const special = (start, end, title) => ({ start, end, title, activity: 'social', kind: 'special' });
  await world.api.put(`/v1/personas/${personaId}/schedule/2027-03-01`, {
    blocks: [special('13:00', '14:00', 'a zoo visit'), special('17:10', '17:30', 'a play')],
  });
  await world.pass(5 * HOUR);
  expect(world.model.named('reply')[1].prompt).toContain('Something from your day: a zoo visit');
  await world.api.say(personaId, 'nice');
  await world.pass(7 * HOUR);
  expect(await openerTimes(id)).toHaveLength(1);
});

test('five restarts in twenty minutes neither bunch openers nor lose them', async () => {
  const { id } = await chat();
  await world.pass(DAY - 10 * MINUTE);
  for (let restart = 0; restart < 5; restart++) {
    await world.restart();
    await world.pass(4 * MINUTE);
  }
  await world.pass(3 * HOUR);
  expect(await openerTimes(id)).toHaveLength(1);
});

test('there are none with openers off, to a user who never wrote, or when the model declines', async () => {
  const off = await chat({ openers: false });
  const declined = await chat();
  const silent = await world.api.post('/v1/conversations', {
    personaId: declined.personaId,
    userId: 'ben',
    openers: true,
  });
  world.model.scripts.reply = () => ({ messages: [] });
  await world.pass(60 * DAY);
  expect([await openerTimes(off.id), await openerTimes(declined.id), await world.api.events(silent.id)]).toEqual([
    [],
    [],
    [],
  ]);
  expect(await world.db.query('select from steps')).toEqual([]);
});

test('turning openers on reaches users who wrote before', async () => {
  const { id, personaId } = await chat({ openers: false });
  await world.api.patch(`/v1/personas/${personaId}`, { openers: true });
  await world.pass(2 * DAY);
  expect(await openerTimes(id)).toHaveLength(1);
});

test.each([
  ['a minor', () => world.api.put('/v1/users/ana', { minor: true }).then(() => chat())],
  ['a user who asked in plain words', () => chat({}, "please don't text me first")],
  [
    'a user whose wish the model understood',
    () => {
      world.model.scripts.reply = () => ({ messages: ['ok'], stopOpeners: true });
      return chat();
    },
  ],
])('%s gets none, and the API says 409', async (_, start) => {
  const { id, path } = await start();
  await world.pass(5 * DAY);
  expect([await openerTimes(id), (await world.api.raw('POST', path)).status]).toEqual([[], 409]);
});

test('the API sends one to a new user, once for a clientId, after the disclosure', async () => {
  const { api } = world;
  const { id } = await api.post('/v1/conversations', {
    personaId: await api.persona({ disclosure: 'message' }),
    userId: 'new',
  });
  const ask = () => api.post(`/v1/conversations/${id}/openers`, { instruction: 'welcome them', clientId: 'w' });
  const first = await ask();
  await world.pass();
  expect(await ask()).toEqual(first);
  expect(
    (await api.raw('POST', `/v1/conversations/${id}/openers`, { instruction: 'other', clientId: 'w' })).status,
  ).toBe(409);
  expect(await api.get('/v1/users/new')).toMatchObject({ id: 'new', minor: false });
  await world.pass();
  expect((await api.events(id)).map(({ type, data }) => data.kind ?? data.text ?? type)).toEqual([
    'disclosure',
    'typing.started',
    'opener',
    'turn.completed',
  ]);
  expect(world.model.named('reply')[0].prompt).toContain('welcome them');
});

test("the API's opener waits out the user's night unless it names a time, and holds up no message", async () => {
  await world.api.put('/v1/users/ana', { timezone: 'Pacific/Auckland' });
  const { id, path, personaId } = await chat({ openers: false });
  await world.api.post(path);
  await world.api.post(path, { at: iso(START + HOUR) });
  await world.api.say(personaId, 'still up');
  await world.pass(DAY);
  expect(await world.api.bubbles(id)).toEqual(['reply', 'reply', 'opener', 'opener']);
  expect(await openerTimes(id)).toEqual([START + HOUR, START + 7 * HOUR]);
});

test('an opener that falls due while the user is writing is dropped, before or after its draft', async () => {
  const { id, path, personaId } = await chat({ openers: false, pace: 'brisk' });
  const early = await world.api.post(path);
  await world.pass(MINUTE);
  const late = await world.api.post(path);
  await world.step('open', 'recall', 'draft');
  await world.api.say(personaId, 'oh hi');
  await world.pass(MINUTE);
  expect([await outcomeOf(early), await outcomeOf(late), await world.api.bubbles(id)]).toEqual([
    'silent',
    'interrupted',
    ['reply', 'reply'],
  ]);
});

test("the API's opener always ends: in a pause, after an opt-out, for a persona that never returns, and on failure", async () => {
  const { api } = world;
  const [paused, optedOut, gone] = [
    await chat({ openers: false }),
    await chat({ openers: false }),
    await chat({ openers: false }),
  ];
  await api.put(`/v1/personas/${gone.personaId}/availability`, { mode: 'offline' });
  const turns = await Promise.all([paused, optedOut, gone].map(({ path }) => api.post(path)));
  await api.patch(`/v1/conversations/${paused.id}`, { paused: true });
  await api.patch(`/v1/conversations/${optedOut.id}`, { openers: false });
  world.model.scripts.reply = () => new Raw(401);
  await world.pass(3 * DAY);
  const endings = (await api.all('/v1/events')).filter(
    ({ type, data }) => /^turn\.(completed|failed)/.test(type) && data.trigger === 'opener',
  );
  expect(endings.map(({ data }) => data.turnId).sort()).toEqual(turns.map(({ turnId }) => turnId).sort());
});

test('a complaint about someone else is no request to stop', async () => {
  const { path } = await chat({}, 'my ex just will not leave me alone');
  expect((await world.api.raw('POST', path)).status).toBe(202);
});

async function askFor(path, instructions, more = {}) {
  world.model.scripts.reply = ({ prompt }) => ({
    messages: [
      prompt
        .match(/say-\w+/g)
        ?.at(-1)
        .slice(4) ?? 'reply',
    ],
  });
  for (const word of instructions) await world.api.post(path, { instruction: `say-${word}`, ...more });
}

test.each([
  ['instant', {}],
  ['human', {}],
  ['brisk', { at: iso(START + HOUR) }],
])('openers that are asked for back to back all go, in order, at the %s pace', async (pace, more) => {
  const { id, path } = await chat({ openers: false, pace });
  await world.pass(30 * MINUTE);
  await askFor(path, ['one', 'two', 'three'], more);
  await world.pass(2 * HOUR);
  expect(await world.api.bubbles(id)).toEqual(['reply', 'one', 'two', 'three']);
  expect(await world.db.query('select from steps')).toEqual([]);
});

test('openers keep their order when their steps run in the opposite one', async () => {
  const { id, path } = await chat({ openers: false });
  await askFor(path, ['one', 'two', 'three']);
  for (const step of (await dueSteps(world.db, ['open'], START, 10)).reverse()) await world.run(step);
  await world.pass(MINUTE);
  expect(await world.api.bubbles(id)).toEqual(['reply', 'one', 'two', 'three']);
});

test('an opener does not overtake one that waited for the persona, nor wait for one with a later time', async () => {
  const { id, path, personaId } = await chat({ openers: false });
  await askFor(path, ['last'], { at: iso(START + 5 * HOUR) });
  await world.api.put(`/v1/personas/${personaId}/availability`, { mode: 'offline' });
  await askFor(path, ['one']);
  await world.api.delete(`/v1/personas/${personaId}/availability`);
  await askFor(path, ['two']);
  await world.pass(DAY);
  expect(await world.api.bubbles(id)).toEqual(['reply', 'one', 'two', 'last']);
});

test('an opener goes after one that failed', async () => {
  const { id, path } = await chat({ openers: false });
  await askFor(path, ['one', 'two']);
  world.model.scripts.reply = ({ prompt }) => (prompt.includes('say-one') ? new Raw(400) : { messages: ['two'] });
  await world.pass(HOUR);
  expect(await world.api.bubbles(id)).toEqual(['reply', 'two']);
});
