import { DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();
const SLEEP = { start: '23:00', end: '07:00', activity: 'sleep' };
const plansWith = (...blocks) => {
  world.model.scripts.day_plan = () => ({ blocks: [...blocks, SLEEP] });
};

async function persona(settings) {
  const id = await world.api.persona({ routine: [SLEEP], ...settings });
  await world.pass();
  return { id, path: `/v1/personas/${id}/schedule` };
}

test("a Seoul persona's prompt at 18:45 UTC says 03:45 on the next day, with three days of plans", async () => {
  const { id, path } = await persona({ timezone: 'Asia/Seoul', routine: [] });
  for (const [date, title] of [
    ['01', 'the past'],
    ['02', 'a night shift'],
    ['03', 'the future'],
  ]) {
    await world.api.put(`${path}/2027-03-${date}`, {
      blocks: [{ start: '03:00', end: '05:00', activity: 'rest', title, metadata: { tag: 'private' } }],
    });
  }
  await world.pass(6 * HOUR + 45 * MINUTE);
  await world.api.say(id, 'hi');
  await world.pass();
  const [{ prompt }] = world.model.named('reply');
  expect(prompt).toMatch(
    /the past.*a night shift.*the future.*"now":"Tuesday 2027-03-02 03:45.*"doing":"a night shift"/s,
  );
  expect(prompt).not.toContain('private');
});

test('a day is planned for tomorrow, from the instruction, the facts, the days before and the holidays', async () => {
  world.clock.set(Date.parse('2027-07-13T12:00Z'));
  world.model.scripts.profile = () => ({ facts: ['She plays the oboe.'] });
  const { path } = await persona({ country: 'FR' });
  await world.api.put(`${path}/2027-07-13`, {
    blocks: [{ start: '09:00', end: '10:00', activity: 'errand', title: 'bought a reed' }],
  });
  plansWith({ start: '9:04', end: '11:00', activity: 'social', title: 'the parade' });
  const asked = await world.api.raw('POST', path, { scope: 'day', instruction: 'something loud' });
  await world.pass();

  expect([asked.status, asked.body.from]).toEqual([202, '2027-07-14']);
  expect(world.model.named('day_plan')[0].prompt).toMatch(
    /oboe.*bought a reed.*"date":"2027-07-14","name":"Bastille Day".*something loud/,
  );
  const [day] = await world.api.all(`${path}?from=2027-07-14`);
  expect(day).toMatchObject({
    source: 'generated',
    blocks: [{ start: '09:00', mode: 'online', kind: 'routine' }, { endsAt: '2027-07-15T07:00:00.000Z' }],
  });
});

test('a month outlined on 31 January is 30 days in a row, and a week follows it but spares a day written by hand', async () => {
  world.clock.set(Date.parse('2027-01-31T12:00Z'));
  const { path } = await persona();
  world.model.scripts.month_outline = () => ({
    days: [
      { date: '2027-02-02', outline: 'moving house' },
      { date: '2027-02-30', outline: 'no such day' },
    ],
  });
  plansWith();
  await world.api.put(`${path}/2027-02-03`, { blocks: [] });
  await world.api.post(path, { scope: 'month' });
  await world.api.post(path, { scope: 'week' });
  await world.pass();

  const days = await world.api.all(path);
  expect([days.length, days[0].date, days.at(-1).date]).toEqual([30, '2027-02-01', '2027-03-02']);
  expect(
    days
      .slice(0, 8)
      .map(({ source }) => source[0])
      .join(''),
  ).toBe('ggmggggr');
  expect(world.model.named('day_plan').map(({ prompt }) => prompt.includes('"outline":"moving house"'))).toEqual([
    false,
    true,
    false,
    false,
    false,
    false,
  ]);
});

test("a special block becomes a fact once it is over, and outlives the plan's pruning", async () => {
  const { id, path } = await persona();
  await world.api.put(`${path}/2027-03-01`, {
    blocks: [{ start: '13:00', end: '14:00', activity: 'social', title: 'a pottery class', kind: 'special' }],
  });
  const recalls = async () => {
    await world.api.say(id, 'pottery?');
    await world.pass(MINUTE);
    return world.model.named('reply').at(-1).prompt.includes('On 2027-03-01, Mina: a pottery class');
  };
  expect(await recalls()).toBe(false);
  await world.pass(2 * HOUR);
  expect(await world.api.delete(`${path}?before=2027-03-02`)).toEqual({ deleted: 1 });
  expect([await recalls(), await world.api.all(`${path}?until=2027-03-01`)]).toEqual([true, []]);
});

test('an edited day times waiting turns again, and is announced', async () => {
  const { id, path } = await persona({ routine: [{ start: '11:00', end: '20:00', activity: 'sleep' }] });
  const { conversationId } = await world.api.say(id, 'hi');
  await world.api.put(`${path}/2027-03-01`, { blocks: [] });
  await world.pass();
  expect(await world.api.bubbles(conversationId)).toEqual(['re: hi']);
  expect((await world.api.all('/v1/events')).find(({ type }) => type === 'availability.changed').data).toMatchObject({
    personaId: id,
    current: { mode: 'online' },
  });
  expect((await world.api.raw('PUT', `${path}/2027-02-30`, { blocks: [] })).body.errors[0].path).toBe('date');
  expect((await world.api.delete(`${path}/2027-03-01`)).source).toBe('routine');
});

test('a failed plan leaves the persona living by its routine', async () => {
  const { id, path } = await persona();
  for (const answer of [new Raw(401), { blocks: [{ start: 'dawn', end: 'dusk', activity: 'work' }] }]) {
    world.model.scripts.day_plan = () => answer;
    await world.api.post(path, { scope: 'day' });
    await world.pass();
  }
  expect((await world.api.all('/v1/events')).filter(({ type }) => type === 'schedule.failed')).toHaveLength(2);
  expect(
    (await world.api.get(`/v1/personas/${id}/availability?at=${iso(START + DAY + 12 * HOUR)}`)).current.reason,
  ).toBe('sleep');
});

test('plans are made ahead for active personas, at spread times, and stop when they go idle', async () => {
  const idle = await persona();
  const active = await Promise.all([1, 2, 3, 4].map(() => world.api.persona({ routine: [SLEEP], memory: 'off' })));
  const times = [];
  world.model.scripts.day_plan = () => times.push(world.clock.now()) && { blocks: [SLEEP] };
  for (const id of active) await world.api.say(id, 'hi');
  await world.pass(12 * HOUR);
  expect(new Set(times.map((time) => Math.floor(time / MINUTE))).size).toBe(4);
  expect(await world.api.all(`/v1/personas/${active[0]}/schedule`)).toMatchObject([{ date: '2027-03-02' }]);

  await world.pass(10 * DAY);
  expect(times.at(-1)).toBeLessThan(START + 2 * DAY);
  expect([await world.api.all(idle.path), await world.db.query('select from steps')]).toEqual([[], []]);
});

test('a persona that goes to bed in its reply is away for that user only, until a manual override', async () => {
  const { api, model } = world;
  const { id } = await persona();
  const usual = model.scripts.reply;
  model.scripts.reply = () => ({
    messages: ['night!'],
    availability: { mode: 'offline', reason: 'going to bed', minutes: 90 },
  });
  const { conversationId } = await api.say(id, 'bye');
  await world.pass();
  model.scripts.reply = usual;

  const [ana, ben] = [await api.say(id, 'one more'), await api.say(id, 'hi', { userId: 'ben' })];
  await world.pass();
  expect(ana.availability).toMatchObject({
    mode: 'offline',
    source: 'tool',
    reason: 'going to bed',
    until: iso(START + 90 * MINUTE),
  });
  expect([await api.bubbles(conversationId), await api.bubbles(ben.conversationId)]).toEqual([['night!'], ['re: hi']]);
  await api.put(`/v1/personas/${id}/availability`, { mode: 'online' });
  await world.pass();
  expect(await api.bubbles(conversationId)).toEqual(['night!', 're: one more']);
});
