import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { addAlias, addFacts, searchMemory } from '@kith/memory';
import { expect, test } from 'vitest';

const world = useWorld({ connections: 1, pristine: true });

const LANGUAGE = { locale: 'en', timezone: 'UTC' };
const NAMES = { user: null, persona: 'Mina' };

test('plans for links that were made while the tables were small read no more rows once they are full', async () => {
  const { db, clock } = world;
  const own = (await openChat(world)).path.split('/').at(-1);
  async function fill(space, count) {
    const facts = Array.from({ length: count }, (_, n) => ({
      text: `Fact n${n}.`,
      topics: ['Lena'],
      about: 'user',
      origin: 'added',
      at: 0,
    }));
    const [{ id }] = await addFacts(db, space, facts, LANGUAGE, 0);
    await addAlias(db, id, { alias: 'sister', topic: 'Lena' }, { ...NAMES, ...LANGUAGE }, 0);
  }
  async function rowsRead() {
    await db.query('select pg_stat_force_next_flush()');
    return db.query(`select relname as table, seq_tup_read as rows from pg_stat_user_tables
      union all select indexrelname, idx_tup_read from pg_stat_user_indexes order by 1`);
  }
  async function probe() {
    const before = await rowsRead();
    const search = {
      query: 'sister n1',
      now: clock.now(),
      language: LANGUAGE,
      names: NAMES,
      spaces: [own],
      conversationId: own,
    };
    const shared = () => db.sharedTransaction('search', (tx) => searchMemory(tx, search, 10));
    const results = [await searchMemory(db.hot, search, 10), ...(await Promise.all([shared(), shared(), shared()]))];
    expect(results.map(({ hits }) => hits.length)).toEqual([3, 3, 3, 3]);
    return (await rowsRead()).map(({ table, rows }, at) => ({ table, rows: rows - before[at].rows }));
  }

  await fill(own, 3);
  await db.query('vacuum analyze');
  const small = await probe();
  for (let n = 0; n < 120; n++) await fill(`other${n}`, 2);
  expect((await probe()).filter(({ rows }, at) => rows > small[at].rows + 100)).toEqual([]);
});
