import { randomUUID } from 'node:crypto';
import { HOUR, LIMITS } from '@kith/contracts';
import { emptyDatabase } from '@kith/fixtures/database';
import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { exportDatabase, importDatabase } from '@kith/store';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { sleepInline } from '../inline/sleep.ts';
import { STEPS } from '../steps/handlers.ts';

const world = useWorld();

const MOVED = 'Lena moved to Oslo.';

async function topicIn(tx, space, name) {
  await tx.query("insert into spaces values ($1, $2, $2, null, null, '', '') on conflict do nothing", [
    randomUUID(),
    space,
  ]);
  const [topic] = await tx.query(
    `insert into topics select $1, id, $3, lower($3), 'custom', 'mixed', null, null, '', '' from spaces where name = $2
     on conflict (space_id, normalized_name) do update set updated_at = '' returning id, space_id`,
    [randomUUID(), space, name],
  );
  return topic;
}

/** Writes the rows that the stock client's `addFact` does. */
function addFact(
  space,
  statement,
  { topics = ['Lena'], metadata = null, createdAt = '2026-05-01T10:00:00.000Z' } = {},
) {
  return world.db.transaction(async (tx) => {
    const id = randomUUID();
    for (const [position, name] of topics.entries()) {
      const topic = await topicIn(tx, space, name);
      if (position === 0)
        await tx.query("insert into facts values ($1, $2, $3, null, 'seed', null, $4, $5, $5)", [
          id,
          topic.spaceId,
          statement,
          metadata,
          createdAt,
        ]);
      await tx.query("insert into fact_topics values ($1, $2, null, $3, '')", [id, topic.id, position]);
    }
    return id;
  });
}

async function addAlias(space, name, alias) {
  const { id, spaceId } = await topicIn(world.db, space, name);
  await world.db.query("insert into topic_aliases values ($1, $2, $3, $4, $4, 0, '', '')", [
    randomUUID(),
    spaceId,
    id,
    alias,
  ]);
}

/** The trigger dates its step by the database's clock, which is not the test's. */
async function adopted() {
  await world.db.query("update steps set due_at = $1 where kind = 'adopt'", [world.clock.now()]);
  await world.pass();
}

async function open() {
  const chat = await openChat(world);
  const own = `/v1/personas/${chat.personaId}`;
  return { ...chat, own, id: chat.path.split('/').at(-1), space: (await world.api.get(own)).memorySpace };
}

test("a client's fact is listed, recalled, embedded, exported, changed and forgotten", async () => {
  await world.restart({ models: { embedding: 'custom/vectors' } });
  world.model.scripts.embedding = ({ body }) =>
    new Raw(200, { data: body.input.map((_, index) => ({ index, embedding: [1, 2] })) });
  const { own, space, say } = await open();
  const id = await addFact(space, MOVED, { topics: ['Lena', 'Norway'] });
  await adopted();
  const shown = { id, text: MOVED, topics: ['Lena', 'Norway'], about: 'persona', at: '2026-05-01T10:00:00.000Z' };
  expect(await world.api.all(`${own}/memories`)).toMatchObject([shown]);
  expect(await world.db.query('select key from vectors')).toEqual([{ key: id }]);
  expect(await say('Been to Norway?')).toContain(MOVED);
  expect((await world.api.get(`${own}/export`)).facts).toMatchObject([{ text: MOVED, topics: shown.topics }]);

  await world.api.patch(`${own}/memories/${id}`, { text: 'Lena moved to Bergen.' });
  expect(await world.api.all(`${own}/memories?query=bergen`)).toMatchObject([{ id }]);
  expect((await world.api.raw('DELETE', `${own}/memories/${id}`)).status).toBe(204);
  expect(await world.db.query('select id from facts union all select id from topics')).toEqual([]);
});

test("a client's alias leads to its topic, and only in its own space", async () => {
  const { id, path, own } = await open();
  await addAlias(id, 'Lena', 'best friend');
  await addAlias(id, 'Lena', 'her');
  await addFact(id, MOVED);
  await adopted();
  expect(await world.api.all(`${path}/memories?query=my best friend`)).toMatchObject([{ text: MOVED, about: 'user' }]);
  expect(await world.api.all(`${path}/memories?query=the best pizza`)).toEqual([]);
  expect(await world.api.all(`${own}/memories?query=my best friend`)).toEqual([]);
  expect(await world.pending('adopt')).toBeUndefined();
});

test("Kith's own facts, and those of a space that is nobody's, order no step", async () => {
  const { own, say, sleep } = await open();
  await say('my sister Lena moved');
  await sleep([{ sources: ['m1'], text: MOVED, topics: ['Lena'], alias: 'my sister' }]);
  await world.api.post(`${own}/memories`, { text: MOVED });
  await addFact('default', MOVED);
  await addAlias('per_unknown', 'Lena', 'sister');
  expect(await world.db.query("select id from unadopted union all select 0 from steps where kind = 'adopt'")).toEqual(
    [],
  );
});

test('odd rows are adopted within limits, and the persona can still be exported and imported', async () => {
  const { own, space } = await open();
  const topics = ['t'.repeat(1000), ...Array.from({ length: 30 }, (_, n) => `topic ${n}`)];
  const long = await addFact(space, 'walrus '.repeat(200_000), { topics, createdAt: 'some day' });
  await addFact(space, ' ');
  await addFact(space, MOVED, { metadata: '{bad', createdAt: '9999-01-01' });
  await adopted();
  const facts = await world.api.all(`${own}/memories`);
  const now = new Date(world.clock.now()).toISOString();
  expect(facts.map(({ text, topics, at }) => [text.length, topics.length, at])).toEqual([
    [MOVED.length, 1, now],
    [LIMITS.text, 20, now],
  ]);
  expect(world.logged).toContainEqual(expect.objectContaining({ factId: long }));
  await world.api.post('/v1/personas/import?id=copy', await world.api.get(`${own}/export`));
  expect(await world.api.all('/v1/personas/copy/memories')).toHaveLength(2);
});

test.each([null, '{bad', '[1]', '{"a": "\\u0000"}'])(
  'sleep supersedes a fact whose metadata is %s',
  async (metadata) => {
    const { id, say, sleep, facts } = await open();
    await addFact(id, MOVED, { metadata });
    await adopted();
    await say('she has left now');
    await sleep([{ sources: ['m1'], text: 'Lena left Oslo.', supersedes: 'f1' }]);
    expect(await facts()).toMatchObject([{ text: 'Lena left Oslo.' }]);
  },
);

test('many facts are adopted in order and once, with one that comes while the step waits', async () => {
  const { own, space } = await open();
  const ids = [];
  for (let n = 0; n < 70; n++) ids.push(await addFact(space, `Order ${n}.`));
  const step = await world.pending('adopt');
  ids.push(await addFact(space, MOVED));
  expect(await world.pending('adopt')).toEqual(step);
  await Promise.all([world.run(step), world.run(step)]);
  expect(await world.api.all(`${own}/memories`)).toHaveLength(50);
  await adopted();
  expect((await world.api.all(`${own}/memories`)).map(({ id }) => id)).toEqual(ids.toReversed());
});

test('a call of the library adopts what a client added to its conversation', async () => {
  const personaId = await world.api.persona();
  const { id } = await world.api.post('/v1/conversations', { personaId, userId: 'ana' });
  await addFact(id, MOVED);
  world.model.scripts.memory_extraction = () => ({ facts: [] });
  await sleepInline(world.engine, personaId, 'ana', [{ author: 'user', text: 'hi', at: world.clock.now() }]);
  expect(await world.api.all(`/v1/conversations/${id}/memories`)).toMatchObject([{ text: MOVED }]);
  expect(await world.pending('adopt')).toBeUndefined();
});

test('a fact is adopted later if its step kept crashing', async () => {
  const { own, space } = await open();
  await addFact(space, MOVED);
  await STEPS.adopt.giveUp(world.engine, await world.pending('adopt'), { code: 'step_crashed', detail: 'It crashed.' });
  await world.pass(HOUR);
  expect(await world.api.all(`${own}/memories`)).toMatchObject([{ text: MOVED }]);
});

test('erasure takes a fact that still waits', async () => {
  const { id } = await open();
  await addFact(id, MOVED);
  const step = await world.pending('adopt');
  await world.api.raw('DELETE', '/v1/users/ana');
  expect(await world.run(step)).toEqual([]);
  expect(await world.db.query('select id from facts union all select fact_id from unadopted')).toEqual([]);
});

test('an export brings what waits, and its import lists nothing else', async () => {
  const { own, space } = await open();
  await world.api.post(`${own}/memories`, { text: 'Mina hates fog.' });
  const id = await addFact(space, MOVED);
  const parts = [];
  await exportDatabase(
    world.db,
    async (lines) => void parts.push(lines),
    () => {},
  );
  await emptyDatabase(world.db, {});
  await importDatabase(world.db, parts.join('').split('\n'), () => {}, {});
  expect(await world.db.query('select fact_id from unadopted')).toEqual([{ factId: id }]);
  await adopted();
  expect(await world.api.all(`${own}/memories`)).toMatchObject([{ id }, { text: 'Mina hates fog.' }]);
});
