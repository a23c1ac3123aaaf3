import { useWorld } from '@kith/fixtures/world';
import { rollUpUsage } from '@kith/store';
import { expect, test } from 'vitest';
import { prune } from './fleet.ts';

const world = useWorld({ connections: 1, pristine: true });

const MANY = 4000;

/** Copies a table's rows `MANY` times, with the fields that the arguments of `jsonb_build_object` give. */
const copy = (table, changes, where = 'true') =>
  world.db.query(
    `insert into ${table} select (jsonb_populate_record(t, jsonb_build_object(${changes}))).*
     from ${table} t, generate_series(1, ${MANY}) n where ${where}`,
  );

/** Counts the rows that `work` reads from tables. What it reads from an index alone does not count. */
async function rowsReadBy(work) {
  async function total() {
    await world.db.query('select pg_stat_force_next_flush()');
    return (await world.db.query('select sum(seq_tup_read + idx_tup_fetch)::int as rows from pg_stat_user_tables'))[0]
      .rows;
  }
  const before = await total();
  await work();
  return (await total()) - before;
}

test('lists, counts and retention read few of the rows of a large fleet', async () => {
  const { api, db } = world;
  await api.post('/v1/collections', { id: 'unused' });
  await api.say(await api.persona({ id: 'mina' }), 'hi');
  await api.post('/v1/rooms', { id: 'inn', personaIds: ['mina'] });
  await api.post('/v1/tokens', { userId: 'ana' });
  await world.pass();
  await rollUpUsage(db);
  await copy('personas', "'key', key || n, 'id', id || n");
  await copy('profiles', "'persona_key', persona_key || n");
  await copy(
    'conversations',
    "'id', id || n, 'persona_key', persona_key || n, 'last_activity_at', last_activity_at + n",
    "user_id = 'ana'",
  );
  await copy('usage_days', "'persona_id', persona_id || n, 'user_id', user_id || n");
  await copy('spending', "'scope', scope || n");
  await copy('tokens', "'hash', hash || n");
  await db.query('vacuum analyze');

  const usage = [
    '',
    'groupBy=day',
    'groupBy=persona',
    'groupBy=user',
    'personaId=mina',
    'userId=ana',
    'purpose=image',
    'variant=warm',
  ];
  const paths = [
    ...['fleet', 'personas?search=nobody', 'personas/mina/variants', 'rooms', 'rooms?personaId=mina1', 'collections'],
    ...usage.map((query) => `usage?limit=5&${query}`),
  ];
  const read = { retention: await rowsReadBy(() => prune(world.engine, world.engine.config)) };
  for (const path of paths) read[path] = await rowsReadBy(() => api.get(`/v1/${path}`));
  expect(Object.entries(read).filter(([, rows]) => rows > MANY / 8)).toEqual([]);
});
