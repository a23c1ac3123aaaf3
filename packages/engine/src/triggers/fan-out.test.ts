import { DAY, HOUR, iso, MINUTE, SECOND } from '@kith/contracts';
import { TestRoom } from '@kith/fixtures/rooms';
import { START, useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

async function join(personaId, userId, timezone) {
  if (timezone) await world.api.put(`/v1/users/${userId}`, { timezone });
  return (await world.api.post('/v1/conversations', { personaId, userId })).id;
}
const pings = async (id) =>
  (await world.api.all(`/v1/conversations/${id}/messages`)).flatMap(({ text, at }) =>
    text === 'ping' ? at.slice(5, 16) : [],
  );
const stepCount = async () => (await world.db.query("select from steps where kind in ('trigger', 'fan_out')")).length;
const make = (personaId, settings) => world.api.post('/v1/triggers', { personaId, text: 'ping', ...settings });

test("it reaches each direct chat at its user's hour, later ones and moved ones too, and no room", async () => {
  const room = await TestRoom.of(world.api, ['mina'], {}, { timezone: 'Europe/Lisbon' });
  const [ana, ben] = [await join('mina', 'ana', 'Asia/Tokyo'), await join('mina', 'ben')];
  const kid = await join('mina', 'kid');
  await world.api.put('/v1/users/kid', { minor: true });
  const trigger = await make('mina', { cron: '0 9 * * *' });
  expect([trigger.nextAt, await stepCount()]).toEqual(['2027-03-02T00:00:00.000Z', 1]);
  const cleo = await join('mina', 'cleo', 'America/New_York');
  await world.pass(13 * HOUR);
  await world.api.put('/v1/users/ana', { timezone: 'Asia/Kolkata' });
  await world.pass(DAY + 10 * HOUR);
  expect(await Promise.all([ana, ben, cleo, kid].map(pings))).toEqual([
    ['03-02T00:00', '03-03T03:30'],
    ['03-02T09:00', '03-03T09:00'],
    ['03-01T14:00', '03-02T14:00'],
    [],
  ]);
  expect([await room.lines(), await stepCount()]).toEqual([[], 1]);
  const occurrences = await world.api.all(`/v1/triggers/${trigger.id}/occurrences`);
  expect(occurrences.map(({ reason }) => reason)).toEqual([null, null, 'minor', null]);
  await world.api.delete('/v1/personas/mina');
  expect(await stepCount()).toBe(0);
});

test('a large audience gets it once each, in paced pages, through repeated jobs and a restart', async () => {
  const personaId = await world.api.persona();
  await world.db.query(
    `with made as (
       insert into conversations (id, persona_key, user_id, created_at, last_activity_at)
       select 'con_' || n, key, 'u' || n, 0, 0 from personas, generate_series(1000, 2299) n returning *),
     zoned as (insert into users (id, timezone) select user_id, 'Asia/Tokyo' from made where id < 'con_1201' or id > 'con_2295'),
     users as (insert into user_participants (conversation_id, user_id) select id, user_id from made)
     insert into persona_participants (conversation_id, persona_key) select id, persona_key from made`,
  );
  await make(personaId, { cron: '0 22 * * *' });
  await world.step('fan_out');
  const page = await world.pending('fan_out');
  await Promise.all([world.run(page), world.run(page)]);
  expect([await stepCount(), (await world.pending('trigger')).lane]).toEqual([202, 'background']);
  await world.restart();
  await world.pass(MINUTE);
  const [sent] = await world.db.query(
    'select count(*), count(distinct conversation_id) as chats, max(at) - min(at) as took from messages',
  );
  expect(sent).toMatchObject({ count: 205, chats: 205 });
  expect(sent.took).toBeGreaterThan(10 * SECOND);
  expect(await stepCount()).toBe(1);
});

test('a late occurrence is skipped, and a pause stops one that is under way', async () => {
  const personaId = await world.api.persona();
  const ana = await join(personaId, 'ana');
  const { id } = await make(personaId, { cron: '0 9 * * *', timezone: 'UTC' });
  world.clock.set(START + 30 * DAY);
  await world.pass();
  expect((await world.api.get(`/v1/triggers/${id}`)).last).toMatchObject({ outcome: 'skipped', reason: 'late' });
  await world.step('fan_out', 'fan_out');
  await world.api.patch(`/v1/triggers/${id}`, { paused: true });
  await world.pass(DAY);
  expect(await pings(ana)).toEqual([]);
  expect(await world.api.all(`/v1/triggers/${id}/occurrences`)).toMatchObject([{ reason: 'changed' }]);
});

test('a silence reaches those who wrote before the trigger and after it, and nobody who never wrote', async () => {
  const personaId = await world.api.persona();
  const before = (await world.api.say(personaId, 'hi')).conversationId;
  const never = await join(personaId, 'ben');
  await world.pass(HOUR);
  expect((await make(personaId, { afterSilenceSeconds: 3600 })).nextAt).toBe(iso(START + 2 * HOUR));
  await world.pass(10 * MINUTE);
  const after = (await world.api.say(personaId, 'hi', { userId: 'cleo' })).conversationId;
  await world.pass(2 * HOUR);
  await world.api.say(personaId, 'back');
  await world.pass(DAY);
  expect(await Promise.all([before, never, after].map(pings))).toEqual([
    ['03-01T14:00', '03-01T16:10'],
    [],
    ['03-01T14:10'],
  ]);
  expect(await stepCount()).toBe(0);
});

test('a story that it starts runs in the background lane', async () => {
  const personaId = await world.api.persona();
  await join(personaId, 'ana');
  await world.api.put('/v1/stories/tale', { beats: [{ id: 'one', instruction: 'Say hello.' }] });
  await make(personaId, { at: iso(START), text: undefined, story: 'tale' });
  await world.step('fan_out', 'fan_out', 'trigger', 'story');
  const lanes = await world.db.query(
    "select lane from steps where kind = 'story' union select progress ->> 'lane' from turns",
  );
  expect(lanes).toEqual([{ lane: 'background' }]);
});

test('an occurrence is skipped while eight are being sent', async () => {
  const { id } = await make(await world.api.persona(), { cron: '* * * * *' });
  const { subject } = await world.pending('fan_out');
  for (let minute = 1; minute <= 9; minute++) {
    world.clock.set(START + minute * MINUTE);
    const [step] = await world.db.query('select kind, subject, revision, due_at, lane from steps where subject = $1', [
      subject,
    ]);
    await world.run(step);
  }
  expect([(await world.api.get(`/v1/triggers/${id}`)).last.reason, await stepCount()]).toEqual(['busy', 9]);
});
