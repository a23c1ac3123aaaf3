import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const idsOf = (rows) => rows.map(({ id }) => id).sort();
const TABLES = ['fact_index', 'messages', 'conversations', 'forgotten', 'traces', 'steps', 'audit'];
const stored = () => Promise.all(TABLES.map((table) => world.db.query(`select * from ${table}`)));

async function known() {
  const [facts, messages] = await stored();
  return { facts, messages: messages.filter(({ hidden }) => !hidden) };
}

/** Makes a dry run and then the real call, checks that the two agree, and gives the texts that went. */
async function forget(path) {
  const [before, was] = [await stored(), await known()];
  const { status, body } = await world.api.raw('DELETE', `${path}?dryRun=true`);
  expect([status, await stored()]).toEqual([200, before]);
  expect((await world.api.raw('DELETE', `${path}?dryRun=false`)).status).toBe(204);
  const left = await known();
  for (const kind of ['facts', 'messages'])
    expect(idsOf(body[kind])).toEqual(idsOf(was[kind]).filter((id) => !idsOf(left[kind]).includes(id)));
  return [...body.facts, ...body.messages].map(({ text }) => text);
}

test('a dry run names exactly what forgetting a fact or a message then takes', async () => {
  const { path, say, sleep, facts } = await openChat(world);
  world.model.scripts.reply = () => ({ messages: ['mm'] });
  await say('I like coffee', 'I have a dog', 'yes I really like my coffee');
  await sleep([
    { text: 'The user likes coffee.', sources: ['m1'] },
    { text: 'The user has a dog.', sources: ['m3'] },
  ]);
  const [dog, coffee] = await facts();
  await world.api.post(`${path}/memories`, { text: 'the user likes coffee' });

  expect(await forget(`${path}/memories/${coffee.id}`)).toEqual([
    coffee.text,
    'the user likes coffee',
    'I like coffee',
    'mm',
    'yes I really like my coffee',
    'mm',
  ]);
  expect(await forget(`${path}/memories/${dog.messageIds[0]}`)).toEqual([dog.text, 'I have a dog', 'mm']);
  expect(await forget(`${path}/memories/${dog.messageIds[0]}`)).toEqual([]);
});

test("a dry run on a persona's own fact names that fact, and refuses what the real call refuses", async () => {
  const { api } = world;
  const path = `/v1/personas/${await api.persona({ models: { initialization: 'off' } })}/memories`;
  await world.pass();
  const [seeded] = await api.all(path);
  const { id } = await api.post(path, { text: 'The code is 4417.' });
  expect(await forget(`${path}/${id}`)).toEqual(['The code is 4417.']);
  const refusal = async (memoryId) => (await api.raw('DELETE', `${path}/${memoryId}?dryRun=true`)).body.code;
  expect([await refusal(seeded.id), await refusal(id)]).toEqual(['fact_from_seed', 'memory_not_found']);
});
