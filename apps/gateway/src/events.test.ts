import { KithClient } from '@kith/client';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { passes, readEvents, sequenceEvents } from '@kith/store';
import fc from 'fast-check';
import { expect, test } from 'vitest';

// One connection keeps every plan, and has all the statistics of what was read.
const world = useWorld({ connections: 1, pristine: true });

const open = async (personaId, userId) => (await world.api.post('/v1/conversations', { personaId, userId })).id;

/** Logs one event in each of these conversations in turn, `times` over. */
async function log(conversationIds, times = 1, type = 'message.read') {
  await world.db.query(
    `insert into events (id, type, at, persona_key, conversation_id, data)
     select 'evt_' || nextval('revisions'), $3, 0, p.key, c.id,
       json_build_object('personaId', p.id, 'userId', c.user_id, 'conversationId', c.id)
     from generate_series(1, $2::int) round, unnest($1::text[]) with ordinality given (id, n)
     join conversations c on c.id = given.id join personas p on p.key = c.persona_key order by round, n`,
    [conversationIds, times, type],
  );
  const { head } = await sequenceEvents(world.db);
  // The next look for unnumbered events clears the index entries that these left behind.
  await sequenceEvents(world.db);
  return head;
}

/** The result of `read`, and how many rows and index entries of a table Postgres went through for it. */
async function measured(table, read) {
  async function rowsRead() {
    await world.db.query('select pg_stat_force_next_flush()');
    const [{ rows }] = await world.db.query(
      `select (seq_tup_read + (select sum(idx_tup_read) from pg_stat_user_indexes where relname = $1))::int as rows
       from pg_stat_user_tables where relname = $1`,
      [table],
    );
    return rows;
  }
  const before = await rowsRead();
  const result = await read();
  return { result, rows: (await rowsRead()) - before };
}

const withKey = async (personaIds) =>
  new Api(world.api.url, (await world.api.post('/v1/keys', { role: 'read', personaIds })).key);

test.each([
  ['an empty log', 0],
  ['a log in which one conversation has every event', 2000],
])('with plans made for %s, a reader goes through only its own events, and its cursor moves on', async (_, before) => {
  const { api } = world;
  const [busy, quiet] = [await api.persona(), await api.persona()];
  const [loud, own] = [await open(busy, 'ben'), await open(quiet, 'ana')];
  const token = new Api(api.url, (await api.post('/v1/tokens', { userId: 'ana' })).token);
  const bound = await withKey([quiet, 'nobody']);
  const readers = [
    [api, `personaId=${quiet}`, 1],
    [api, `conversationId=${own}`, 1],
    [bound, '', 1],
    [token, '', 1],
    [token, `personaId=${quiet}`, 1],
    [api, 'personaId=nobody', 0],
    [api, `personaId=${quiet}&conversationId=${loud}`, 0],
    [bound, `personaId=${busy}`, 0],
    [bound, `conversationId=${loud}`, 0],
    [token, `conversationId=${loud}`, 0],
  ];
  await log([loud], before);
  await world.db.query('vacuum analyze events');
  for (const [reader, query] of readers) await reader.get(`/v1/events?${query}`);
  await log([own]);
  const head = await log([loud], 2000);

  for (const query of ['', `personaId=${busy}`, `conversationId=${loud}`]) {
    const { result, rows } = await measured('events', () => api.get(`/v1/events?limit=10&${query}`));
    expect(result.data, query).toHaveLength(10);
    expect(rows, query).toBeLessThan(50);
  }
  for (const [reader, query, count] of readers) {
    const { result, rows } = await measured('events', () => reader.get(`/v1/events?${query}`));
    expect([result.data.length, result.nextCursor], query).toEqual([count, String(head)]);
    expect(rows, query).toBeLessThan(50);
  }

  // The bridge follows this stream.
  const stream = new KithClient({ url: api.url, apiKey: api.key }).stream({ personaId: quiet, cursor: '0' });
  const { result, rows } = await measured('events', () => stream.next());
  await stream.return();
  expect(result.value.data.conversationId).toBe(own);
  expect(rows).toBeLessThan(50);
});

test('a key for many busy personas reads about a page, and not a page of each', async () => {
  const personaIds = await Promise.all(Array.from({ length: 60 }, () => world.api.persona()));
  await log(await Promise.all(personaIds.map((id) => open(id, 'ana'))), 100);
  const bound = await withKey(personaIds);
  const { result, rows } = await measured('events', () => bound.get('/v1/events?limit=100'));
  expect([result.data.length, result.nextCursor]).toEqual([100, '100']);
  expect(rows).toBeLessThan(1500);
});

test('under any filter, each page is the next events that pass it, and only the last is short', async () => {
  const personaIds = await Promise.all(Array.from({ length: 40 }, () => world.api.persona()));
  const chats = await Promise.all(personaIds.flatMap((id) => [open(id, 'ana'), open(id, 'ben')]));
  const runs = fc.sample(fc.tuple(fc.constantFrom(...chats), fc.constantFrom(1, 1, 1, 2, 40)), {
    seed: 1,
    numRuns: 150,
  });
  const head = await log(runs.flatMap(([id, count]) => Array(count).fill(id)));
  const { events: all } = await readEvents(world.db, 0, head, {}, head);

  const sometimes = (values) => fc.option(values, { nil: undefined, freq: 2 });
  const filters = fc.oneof(
    fc.record({
      personaIds: sometimes(fc.subarray(personaIds, { minLength: 20 })),
      userId: sometimes(fc.constant('ana')),
    }),
    fc.record({
      personaIds: sometimes(fc.subarray(personaIds)),
      userId: sometimes(fc.constant('ana')),
      personaId: sometimes(fc.constantFrom(...personaIds)),
      conversationId: sometimes(fc.constantFrom(...chats)),
    }),
  );
  const [afters, throughs] = [fc.nat(head), fc.integer({ min: head - 200, max: head })];
  const property = fc.asyncProperty(filters, afters, throughs, fc.nat(59), async (filter, after, through, more) => {
    const events = all
      .filter((logged) => logged.position > after && logged.position <= through && passes(filter, logged, new Map()))
      .slice(0, more + 1);
    expect(await readEvents(world.db, after, through, filter, more + 1)).toEqual({
      events,
      through: events[more]?.position ?? through,
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a bound key's flags are found without going through those of others", async () => {
  const personaIds = [await world.api.persona(), await world.api.persona(), await world.api.persona()];
  const [first, second, loud] = await Promise.all(personaIds.map((id) => open(id, 'ana')));
  const bound = await withKey(personaIds.slice(0, 2));
  await world.db.query('vacuum analyze events');
  await bound.get('/v1/safety/flags');
  await log([first, second, first], 1, 'safety.flagged');
  await log([loud], 3000, 'safety.flagged');
  const { result, rows } = await measured('events', () => bound.get('/v1/safety/flags?limit=2'));
  const rest = await bound.get(`/v1/safety/flags?cursor=${result.nextCursor}`);
  expect([result, rest].map(({ data }) => data.map((flag) => flag.data.conversationId))).toEqual([
    [first, second],
    [first],
  ]);
  expect(rows).toBeLessThan(50);
});

test('a dead delivery is listed and replayed without going through the delivered ones', async () => {
  const { api, db } = world;
  const id = await api.subscribe(world.receiver);
  await log([await open(await api.persona(), 'ana')], 3000);
  await db.query(
    `insert into deliveries (endpoint_id, ordinal, stream, status)
     select $1, ordinal, conversation_id, case position when 1 then 'dead' else 'delivered' end from events`,
    [id],
  );
  const path = `/v1/webhooks/${id}`;
  const { result, rows } = await measured('deliveries', async () => {
    const { data } = await api.get(`${path}/deliveries?status=dead`);
    const newest = await api.get(`${path}/deliveries?limit=5`);
    const replays = [await api.post(`${path}/replay`), await api.post(`${path}/replay`, { eventId: data[0].eventId })];
    return [data.length, newest.data.length, ...replays];
  });
  expect(result).toEqual([1, 5, { replayed: 1 }, { replayed: 1 }]);
  expect(rows).toBeLessThan(50);
});
