import { HOUR, iso, MINUTE } from '@kith/contracts';
import { TestRoom } from '@kith/fixtures/rooms';
import { START, useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const make = (settings) => world.api.post('/v1/triggers', { text: 'ping', ...settings });
const pings = async () =>
  (await world.db.query("select at from messages where text = 'ping' order by at")).map(({ at }) =>
    iso(at).slice(11, 16),
  );

test("a persona's move reaches its triggers a page at a time, and a late page neither loses nor repeats an occurrence", async () => {
  const room = await TestRoom.of(world.api, ['mina'], {}, { timezone: 'UTC' });
  const { id: conversationId } = await world.api.post('/v1/conversations', { personaId: 'mina', userId: 'ana' });
  await make({ conversationId, cron: '0 * * * *' });
  await world.db.query(
    `insert into triggers (id, owner, conversation_id, persona_key, cron, timezone, text, if_busy, max_late_seconds, paused, timed_at, created_at)
     select 'trg_' || lpad(n::text, 26, '0'), id, id, persona_key, '0 9 * * *', 'user', 'x', 'wait', 60, true, 0, 0
     from conversations, generate_series(1, 200) n where id = $1`,
    [conversationId],
  );
  await make({ roomId: room.id, cron: '0 22 * * *' });
  await world.api.patch('/v1/personas/mina', { timezone: 'Asia/Tokyo' });
  const page = await world.pending('retime');
  world.clock.set(START + HOUR);
  await world.run(await world.pending('trigger'));
  world.clock.set(START + HOUR + MINUTE);
  await world.run(page);
  await world.pass();
  expect([await pings(), await world.pending('retime')]).toEqual([['13:00', '13:01'], undefined]);
});

test("a room's trigger follows its new host", async () => {
  const room = await TestRoom.of(world.api, ['mina', 'theo'], {}, { timezone: 'UTC' });
  await world.api.patch('/v1/personas/theo', { timezone: 'Asia/Tokyo' });
  await make({ roomId: room.id, cron: '0 22 * * *' });
  await room.change({ personaIds: ['theo', 'mina'] });
  await world.pass(11 * HOUR);
  expect(await pings()).toEqual(['13:00']);
});

test('changes that race with a firing all succeed, and no chat gets an occurrence twice', async () => {
  const personaId = await world.api.persona({ timezone: 'UTC' });
  const rivals = [
    ({ id }) => world.api.patch(`/v1/triggers/${id}`, { cron: '0,30 * * * *' }),
    ({ id }) => world.api.delete(`/v1/triggers/${id}`),
    (_, userId) => world.api.delete(`/v1/users/${userId}`),
    (_, userId) => world.api.say(personaId, 'hi', { userId }),
    (_, userId) => world.api.put(`/v1/users/${userId}`, { timezone: 'Asia/Tokyo' }),
    () => world.api.patch(`/v1/personas/${personaId}`, { timezone: 'Europe/Paris' }),
  ];
  const races = [];
  for (const [n, rival] of rivals.entries()) {
    const { id: conversationId } = await world.api.post('/v1/conversations', { personaId, userId: `u${n}` });
    const trigger = await make({ conversationId, cron: '0 * * * *' });
    races.push(() => rival(trigger, `u${n}`));
  }
  const whole = await make({ personaId, cron: '0 * * * *' });
  races.push(() => world.api.patch(`/v1/triggers/${whole.id}`, { maxLateSeconds: 600 }));
  world.clock.set(START + HOUR);
  await world.run(await world.pending('fan_out'));
  const steps = await world.db.query(
    "select kind, subject, revision, due_at, lane from steps where kind in ('trigger', 'fan_out') and due_at <= $1",
    [START + HOUR],
  );
  await Promise.all([...races.map((race) => race()), ...steps.map((step) => world.run(step))]);
  await world.pass(10 * MINUTE);
  const sent = await world.db.query(
    "select count(*) from messages where text = 'ping' group by conversation_id, metadata",
  );
  expect(new Set(sent.map(({ count }) => count))).toEqual(new Set([1]));
  expect(sent.length).toBeGreaterThanOrEqual(8);
  expect(await world.db.query("select from steps where kind = 'trigger'")).toHaveLength(4);
});
