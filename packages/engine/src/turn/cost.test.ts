import { NewMessage, NewRoomMessage } from '@kith/contracts';
import { quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';
import { acceptMessage, postRoomMessage } from '../index.ts';

/** The statements of each round trip. */
const trips = [];

function watch(pool) {
  const connect = async () => {
    const client = await pool.connect();
    const query = (sent, values) => {
      trips.push(sent.statements?.map(({ text }) => text) ?? [sent]);
      return client.query(sent, values);
    };
    return { query, session: client.session ?? client, release: (destroy) => client.release(destroy) };
  };
  return { connect, end: () => pool.end() };
}

const world = useWorld({ connections: 1, pristine: true, watch });

async function setUp() {
  // A delivery that waits for a place at its endpoint gives up by the wall clock.
  await world.restart({ webhookConcurrency: 1000 });
  await world.api.subscribe(world.receiver, { events: ['message.sent'] });
  const personaId = await world.api.persona();
  await world.pass();
  // The gateway polls by the wall clock, and its queries are no turn's.
  await world.stop();
  return async (users, steps = ['recall', 'draft', 'deliver']) => {
    const posted = users.map((userId) => NewMessage.parse({ personaId, userId, text: 'the tram was late' }));
    await Promise.all(posted.map((message) => acceptMessage(world.engine, message)));
    await world.together(...steps);
  };
}

/** A statement that a transaction needs whatever its work is. */
const isOverhead = (text) => /^(BEGIN|COMMIT|select set_config)/.test(text);

const named = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);

async function rowsRead() {
  await world.db.query('select pg_stat_force_next_flush()');
  return world.db.query(`select relname as table, seq_tup_read as rows from pg_stat_user_tables
    union all select indexrelname, idx_tup_read from pg_stat_user_indexes order by 1`);
}

test('what a turn asks of Postgres stays as it is', async () => {
  const turns = await setUp();
  await turns(['ana']);
  trips.length = 0;
  await turns(['ana']);
  const own = trips.filter(([text]) => !text.includes("unnest(array['live'"));
  const queries = own.flat().filter((text) => !isOverhead(text));
  expect({ trips: own.length, queries: queries.length }).toEqual({ trips: 17, queries: 49 });
});

test('thirty turns at once take the round trips of one to accept and recall', async () => {
  const turns = await setUp();
  await turns(named('u', 30));
  const costOf = async (users) => {
    trips.length = 0;
    await turns(users, ['recall']);
    const cost = [trips.length, trips.flat().length];
    await world.together('draft', 'deliver');
    return cost;
  };
  expect(await costOf(named('u', 30))).toEqual(await costOf(['u0']));
});

test('plans that were made while the tables were empty read no more rows once they are full', async () => {
  const { db } = world;
  const turns = await setUp();
  await db.query('vacuum analyze');
  async function probe(users) {
    const before = await rowsRead();
    for (const some of [users, users, users.slice(0, 1)]) {
      await turns(some, []);
      for (const kind of ['recall', 'draft', 'deliver']) {
        const steps = await db.hot.query(
          `select s.* from conversations c, lateral (select * from steps where subject = any(array[c.id, (select id from endpoints) || '.' || c.id]) offset 0) s
           where user_id = any($1) and kind = $2`,
          [users, kind],
        );
        await Promise.all(steps.map((step) => world.run(step)));
      }
    }
    return (await rowsRead()).map(({ table, rows }, at) => ({ table, rows: rows - before[at].rows }));
  }

  const empty = await probe(named('a', 3));
  await turns(named('done', 150));
  await turns(named('undelivered', 150), ['recall', 'draft']);
  await turns(named('open', 150), []);
  const full = await probe(named('b', 3));
  expect(world.receiver.events.items).toHaveLength(150 + 2 * 7);
  expect(full.filter(({ rows }, at) => rows > empty[at].rows + 100)).toEqual([]);
});

test('a line in a room reads neither the other users nor the cues that are settled', async () => {
  const { id } = await quietRoom(world, ['mina']);
  await world.stop();
  await world.db.query('vacuum analyze');
  const write = (userId) => postRoomMessage(world.engine, id, NewRoomMessage.parse({ userId, text: 'Mina?' }));
  async function readIn(prefix, work) {
    const total = async () =>
      (await rowsRead()).reduce((sum, { table, rows }) => sum + (table.includes(prefix) ? rows : 0), 0);
    const before = await total();
    await work();
    return (await total()) - before;
  }

  for (const userId of named('u', 80)) await write(userId);
  await world.together('recall', 'draft');
  expect(await readIn('participants', () => write('ana'))).toBeLessThan(40);
  expect(await readIn('cues_pkey', () => world.together('recall', 'draft'))).toBeLessThan(40);
  expect(world.model.named('reply')).toHaveLength(2);
});
