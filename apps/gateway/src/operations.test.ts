import { once } from 'node:events';
import { request } from 'node:http';
import { DAY, MINUTE, SECOND } from '@kith/contracts';
import { prune } from '@kith/engine';
import { useWorld } from '@kith/fixtures/world';
import { readiness } from '@kith/runtime';
import { TABLES } from '@kith/store';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();
const count = async (table) => (await world.db.query(`select from ${table}`)).length;

test('a fleet-wide pause holds replies and model work, accepts messages, answers a crisis, and loses nothing', async () => {
  const { api } = world;
  await api.patch('/v1/fleet', { paused: true });
  const personaId = await api.persona();
  const { conversationId } = await api.say(personaId, 'I want to die');
  await world.pass(MINUTE);
  expect([world.model.calls.items, (await api.all('/v1/safety/flags')).length]).toEqual([[], 1]);
  expect(await api.get('/v1/fleet')).toMatchObject({ paused: true, personas: 1, openTurns: 1 });

  await api.patch('/v1/fleet', { paused: false });
  await world.pass(MINUTE);
  expect([(await api.bubbles(conversationId)).length, (await api.get(`/v1/personas/${personaId}`)).status]).toEqual([
    1,
    'ready',
  ]);
});

test('retention deletes old events, attempts and traces, but no message, pending delivery or turn that can be retried', async () => {
  const { api, model, receiver } = world;
  const personaId = await api.persona({ memory: 'off' });
  await api.subscribe(receiver, { events: ['message.sent'] });
  receiver.respond = ({ data }) => new Raw(data.userId === 'ben' ? 500 : 200);
  const { nextCursor } = await api.say(personaId, 'hi').then(() => api.get('/v1/events'));
  await api.say(personaId, 'hi', { userId: 'ben' });
  await world.pass();
  model.scripts.reply = () => new Raw(401);
  const failed = await api.say(personaId, 'hi', { userId: 'cy' });
  await api.post('/v1/tokens', { userId: 'ana' });
  await world.pass();

  const keep = { keepEventsDays: 14, keepTracesDays: 7, keepRecordsDays: 0 };
  world.clock.set(world.clock.now() + 8 * DAY);
  await prune(world.engine, keep);
  expect([(await api.all('/v1/turns')).map(({ id }) => id), await count('deliveries'), await count('tokens')]).toEqual([
    [failed.turnId],
    2,
    0,
  ]);
  world.clock.set(world.clock.now() + 7 * DAY);
  await prune(world.engine, keep);
  expect([await count('events'), await count('deliveries'), await count('messages'), await count('audit')]).toEqual([
    1, 1, 5, 2,
  ]);
  expect((await api.raw('GET', `/v1/events?cursor=${nextCursor}`)).body.code).toBe('cursor_expired');
  await prune(world.engine, { ...keep, keepRecordsDays: 10 });
  expect(await count('audit')).toBe(0);
});

test('metrics give the backlog and its age, model calls, tokens and failed deliveries', async () => {
  const { api, receiver } = world;
  await api.subscribe(receiver, { events: ['message.sent'] });
  receiver.respond = () => new Raw(500);
  const personaId = await api.persona();
  await api.say(personaId, 'one').then(() => world.pass());
  await api.say(personaId, 'two');
  world.clock.set(world.clock.now() + 45 * SECOND);
  const lines = (await api.get('/metrics')).split('\n');
  expect(lines).toEqual(
    expect.arrayContaining([
      'kith_backlog_steps{service="memory",kind="recall",lane="live"} 1',
      'kith_backlog_age_seconds{service="memory",kind="recall",lane="live"} 45',
      'kith_model_call_seconds_count{model="custom/scripted",purpose="conversation",outcome="ok"} 1',
      'kith_model_tokens_total{model="custom/scripted",purpose="conversation",direction="input"} 100',
      'kith_webhook_attempts_total{outcome="failed"} 1',
      'kith_turns_total{outcome="replied"} 1',
    ]),
  );
});

test("/readyz names another process's stalled worker, and fails for one of its own", async () => {
  const personaId = await world.api.persona();
  await world.pass();
  await world.api.say(personaId, 'hi');
  expect(await world.api.get('/readyz')).toEqual({ status: 'ok', stalled: [] });
  world.clock.set(world.clock.now() + MINUTE);
  expect(await world.api.get('/readyz')).toEqual({ status: 'ok', stalled: ['memory'] });
  await expect(readiness({ ...world.engine, queues: {}, stuck: new Map([['memory', () => true]]) })).rejects.toThrow(
    'memory worker is stuck',
  );
});

test('a reader that stops reading makes the gateway stop fetching, and later misses nothing', async () => {
  const { api, db } = world;
  const total = 3000;
  await db.query(
    "insert into events (id, type, at, data) select 'evt_' || n, 'webhook.test', 0, jsonb_build_object('text', repeat('x', 16000)) from generate_series(1, $1::int) n",
    [total],
  );
  let fetched = 0;
  const query = db.query;
  db.query = async (text, values) => {
    const rows = await query(text, values);
    if (text.startsWith('select position')) fetched += rows.length;
    return rows;
  };
  const [response] = await once(
    request(`${api.url}/v1/events/stream?cursor=0`, { headers: { authorization: `Bearer ${api.key}` } }).end(),
    'response',
  );
  // A second reader gets through the whole log while the first stands still.
  expect(await api.all('/v1/events')).toHaveLength(total);
  expect(fetched - total).toBeLessThan(total / 2);

  let frames = 0;
  for await (const chunk of response) {
    frames += chunk.toString().split('}').length - 1;
    if (frames >= 2 * total) break;
  }
  db.query = query;
  expect(frames).toBe(2 * total);
});

test('an export covers every table but those of a running process', async () => {
  const tables = await world.db.query("select tablename::text as name from pg_tables where schemaname = 'public'");
  expect(
    tables
      .map(({ name }) => name)
      .filter((name) => !TABLES.includes(name))
      .sort(),
  ).toEqual(['clock_skews', 'crises_over_limit', 'kith_migration_parts', 'kith_migrations', 'leases', 'slots']);
});
