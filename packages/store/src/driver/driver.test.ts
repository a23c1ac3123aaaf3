import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { mergeableRead, mergeableWrite } from '../database/mergeable.ts';
import { createDatabase, openEmbedded } from './index.ts';

let db;

beforeAll(async () => {
  db = createDatabase(await openEmbedded());
  await db.query('create table things (id int primary key, count int not null default 0, bytes bytea)');
  await db.query(
    'create function add_thing(id int) returns int language sql as $$ insert into things values (id) returning id $$',
  );
});
beforeEach(() => db.query('delete from things'));
afterAll(() => db.close());

/** Hands all the work in within one tick, so that it shares a transaction. Gives each one's result or error. */
const atOnce = (...works) =>
  Promise.all(works.map((work) => db.sharedTransaction('test', work).catch((error) => error)));

const ids = async () => (await db.query('select id from things order by id')).map(({ id }) => id);
const commits = async () => (await db.query('select distinct xmin::text from things')).length;
const ADD = mergeableWrite(
  { key: 1 },
  `with added as (insert into things (id, bytes) select $1::int, $2::bytea from given returning id)
  select n as "#", id from added join given on id = $1`,
);
const adding =
  (id, bytes = null) =>
  (tx) =>
    tx.query(ADD, [id, bytes]);
const statements = async () => (await db.query('select distinct cmin::text from things')).length;
const REFUSAL = new Error('refused');

test('each member of a shared transaction gets its own rows of a merged statement', async () => {
  expect(await atOnce(adding(1), adding(2), adding(3))).toEqual([[{ id: 1 }], [{ id: 2 }], [{ id: 3 }]]);
  expect([await commits(), await statements()]).toEqual([1, 1]);
});

test('a mergeable write that returns rows without their call is refused when it is declared', () => {
  expect(() => mergeableWrite({ key: 1 }, 'insert into things select $1::int from given returning id')).toThrow('"#"');
});

test('a merged row that names no call is an error, and goes to no member', async () => {
  const unnamed = mergeableWrite({ key: 1 }, 'insert into things select $1::int from given returning null as "#", id');
  const seen = [];
  const add = (id) => (tx) =>
    tx.query(unnamed, [id]).then(
      (rows) => seen.push(rows),
      (error) => {
        seen.push(error.message.slice(0, 50));
        throw error;
      },
    );
  await atOnce(add(1), add(2));
  const fault = expect.stringContaining('names none of its');
  // The members then run again unshared, where each row has only one call to go to.
  expect(seen).toEqual([fault, fault, [{ id: 1 }], [{ id: 2 }]]);
});

test('members that increment one row each add to it', async () => {
  await db.query('insert into things values (1)');
  const text = 'update things set count = count + 1 from given where id = $1::int returning n as "#", count';
  const counting = mergeableWrite({ key: 1 }, text);
  const increment = (tx) => tx.query(counting, [1]);
  expect(await atOnce(increment, increment, increment)).toEqual([[{ count: 1 }], [{ count: 2 }], [{ count: 3 }]]);
});

test('members store bytes unchanged', async () => {
  const files = [Buffer.from([0, 255, 92, 0]), Buffer.from('고양이')];
  await atOnce(...files.map((bytes, id) => adding(id, bytes)));
  expect((await db.query('select bytes from things order by id')).map(({ bytes }) => bytes)).toEqual(files);
  expect(await commits()).toBe(1);
});

test('a member that fails after a select which writes commits nothing, and the others lose nothing', async () => {
  const failing = (tx) => tx.query('select add_thing(2)').then(() => Promise.reject(REFUSAL));
  expect(await atOnce(adding(1), failing, adding(3))).toEqual([[{ id: 1 }], REFUSAL, [{ id: 3 }]]);
  expect(await ids()).toEqual([1, 3]);
});

test('a member that fails after declared reads leaves the others in their one transaction', async () => {
  const failing = (tx) => tx.query(mergeableRead('select $1'), ['a']).then(() => Promise.reject(REFUSAL));
  expect(await atOnce(adding(1), failing, adding(3))).toEqual([[{ id: 1 }], REFUSAL, [{ id: 3 }]]);
  expect(await commits()).toBe(1);
});

test('a member whose key another has claimed, or that got no lock, runs again unshared', async () => {
  const claiming = (key) => async (tx) => {
    tx.shared?.claim(key);
    return tx.shared ? 'shared' : 'unshared';
  };
  const outcomes = await atOnce(claiming('a'), claiming('b'), claiming('a'), claiming(undefined));
  expect(outcomes).toEqual(['shared', 'shared', 'unshared', 'unshared']);
});

test('a query after the end of its transaction is refused', async () => {
  const tx = await db.transaction(async (own) => own);
  await expect(tx.query('insert into things values (1)')).rejects.toThrow('after its transaction had ended');
  expect(await ids()).toEqual([]);
});

test('a transaction runs again after a deadlock, and the third is answered as an outage', async () => {
  let tries = 0;
  const deadlocking = (tx) => {
    tries += 1;
    return tx.query("do $$ begin raise 'planted' using errcode = '40P01'; end $$");
  };
  await expect(db.transaction(deadlocking)).rejects.toMatchObject({ status: 503, cause: { code: '40P01' } });
  expect(tries).toBe(3);
});

test('only hot and shared transactions get forced plans', async () => {
  const text = "select current_setting('enable_seqscan') || ' ' || current_setting('plan_cache_mode') as planning";
  const answers = [
    await db.hot.query(text),
    await db.query(text),
    ...(await atOnce((tx) => tx.query(text))),
    await db.query(text),
  ];
  expect(answers.map(([{ planning }]) => planning)).toEqual([
    'off force_generic_plan',
    'on auto',
    'off force_generic_plan',
    'on auto',
  ]);
});

test('a hot statement never takes over the plan that the same text got as a usual one', async () => {
  await db.query('insert into things values (1)');
  await db.query('analyze things');
  const lookUp = async (sql) => {
    await sql.query('select from things where id = 1');
    await db.query('select pg_stat_force_next_flush()');
    return (await db.query("select seq_scan from pg_stat_user_tables where relname = 'things'"))[0].seqScan;
  };
  const [first, second] = [await lookUp(db), await lookUp(db)];
  expect([second - first, (await lookUp(db.hot)) - second]).toEqual([1, 0]);
});
