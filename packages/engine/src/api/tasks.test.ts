import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { planOutcomes } from '@kith/store';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld({ pristine: true });

const tasksOf = async (path) => (await world.api.get(`${path}/tasks`)).data;
const statusesOf = async (path) => (await tasksOf(path)).map(({ status }) => status);

async function persona() {
  const path = `/v1/personas/${await world.api.persona()}`;
  await world.pass();
  return { path, plan: (body) => world.api.post(`${path}/schedule`, { scope: 'day', ...body }) };
}

test("each of a week's days has its own task, and a day written by hand is named as kept", async () => {
  const { path, plan } = await persona();
  await plan({ date: '2027-03-03' });
  await world.pass();
  await world.api.put(`${path}/schedule/2027-03-04`, { blocks: [] });
  expect((await plan({ scope: 'week' })).kept).toEqual(['2027-03-04']);
  expect(await statusesOf(path)).toEqual(Array(7).fill('pending'));

  let calls = 0;
  world.model.scripts.day_plan = () => (++calls === 2 ? new Raw(404) : { blocks: [] });
  await world.pass(HOUR);
  const tasks = await tasksOf(path);
  expect(tasks.map(({ date }) => date.slice(-1)).join('')).toBe('8765432');
  expect(tasks.filter(({ status }) => status !== 'succeeded')).toMatchObject([
    { kind: 'day_plan', date: '2027-03-03', status: 'failed', detail: expect.any(String) },
  ]);
  expect(await tasksOf((await persona()).path)).toEqual([]);
});

test('a plan that waits for its model says why, and an outline is a task apart from its first day', async () => {
  const { path, plan } = await persona();
  world.model.scripts.day_plan = () => new Raw(503, { error: { message: 'overloaded' } });
  await plan();
  const [asked] = await tasksOf(path);
  await world.step('plan');
  expect(await tasksOf(path)).toEqual([{ ...asked, detail: expect.stringContaining('503') }]);

  world.model.scripts.day_plan = () => ({ blocks: [] });
  world.model.scripts.month_outline = () => ({ days: [{ date: '2027-03-02', outline: 'moving house' }] });
  await world.api.put(`${path}/schedule/2027-03-09`, { blocks: [] });
  expect((await plan({ scope: 'month' })).kept).toEqual([]);
  await world.pass(HOUR);
  const done = { date: '2027-03-02', status: 'succeeded', detail: null };
  expect(await tasksOf(path)).toMatchObject([
    { ...done, kind: 'outline' },
    { ...done, kind: 'day_plan' },
  ]);
});

test('a plan fails if its model is turned off before it runs', async () => {
  const { path, plan } = await persona();
  await plan();
  await world.api.patch(path, { models: { schedule: 'off' } });
  await world.pass();
  expect(await tasksOf(path)).toMatchObject([{ status: 'failed', detail: expect.stringContaining('No model') }]);
});

test('a sleep that is booked is no task, and each one that is asked for ends, also with nothing new', async () => {
  const { path, say } = await openChat(world);
  await say('I have a dog');
  expect([await tasksOf(path), (await world.pending('sleep')).kind]).toEqual([[], 'sleep']);
  world.model.scripts.memory_extraction = () => ({ facts: [], summary: '' });
  const seen = [];
  for (let run = 0; run < 2; run++) {
    await world.api.post(`${path}/sleep`);
    seen.push(...(await tasksOf(path)));
    await world.pass();
    seen.push(...(await tasksOf(path)));
  }
  expect(seen.map(({ status }) => status)).toEqual(['pending', 'succeeded', 'pending', 'succeeded']);
  expect([new Set(seen.map(({ id }) => id)).size, world.model.named('memory_extraction').length]).toEqual([4, 1]);
});

test('a sleep is pending while it is retried, and failed once it is left to the next night', async () => {
  const { path, say, sleep } = await openChat(world);
  await say('I have a dog');
  await sleep(() => new Raw(503));
  expect(await tasksOf(path)).toMatchObject([
    { kind: 'sleep', date: null, status: 'pending', detail: expect.stringContaining('503') },
  ]);
  await world.pass(HOUR + 5 * MINUTE);
  expect(await statusesOf(path)).toEqual(['failed']);
  world.model.scripts.memory_extraction = () => ({ facts: [], summary: '' });
  await world.pass(2 * DAY);
  expect(await statusesOf(path)).toEqual(['succeeded']);
});

test('a sleep that skipped what its model refused has failed, and one in a paused fleet says so', async () => {
  const { path, say, sleep } = await openChat(world);
  await say('I have a dog');
  await sleep(() => new Raw(200, { choices: [{ finish_reason: 'content_filter', message: { content: null } }] }));
  expect(await statusesOf(path)).toEqual(['failed']);

  await say('and a cat');
  await world.api.patch('/v1/fleet', { paused: true });
  await sleep([]);
  expect(await tasksOf(path)).toMatchObject([{ status: 'pending', detail: expect.stringContaining('paused') }]);
  await world.api.patch('/v1/fleet', { paused: false });
  await world.pass(MINUTE);
  expect(await statusesOf(path)).toEqual(['succeeded']);
});

test("outcomes are read through their own index, past a persona's other events", async () => {
  const { path, plan } = await persona();
  await plan();
  await world.pass();
  const [{ key }] = await world.db.query('select key from personas');
  await world.db.query(
    `insert into events (id, type, at, persona_key, data)
     select 'evt_' || n, 'availability.changed', 0, $1, '{}' from generate_series(1, 20000) n`,
    [key],
  );
  await world.db.query('analyze events');
  const explaining = { query: (text, values) => world.db.query(`explain ${text}`, values) };
  expect(JSON.stringify(await planOutcomes(explaining, key, 1000))).toContain('task_outcomes');
  expect(await statusesOf(path)).toEqual(['succeeded']);
});
