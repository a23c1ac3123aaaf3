import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const line = (mes, n, send_date = 'June 19, 2023 2:20pm') =>
  JSON.stringify({ name: n % 2 ? 'Mina' : 'Ana', is_user: n % 2 === 0, send_date, mes });
const logOf = (texts) => texts.map((text, n) => line(text, n)).join('\n');

async function open() {
  const chat = await openChat(world);
  const send = (file, query = '') => world.api.raw('POST', `${chat.path}/history/import${query}`, Buffer.from(file));
  const messages = () => world.api.all(`${chat.path}/messages?order=asc`);
  return { ...chat, send, messages };
}

test("a log is imported in its order and the user's zone, and a longer one adds only what is new", async () => {
  const { send, messages } = await open();
  await world.api.put('/v1/users/ana', { timezone: 'America/New_York' });
  const said = ['ok', 'why', 'ok', 'fine', 'ok', 'bye'];
  expect((await send(logOf(said.slice(0, 4)))).body).toEqual({
    imported: 4,
    skipped: 0,
    warnings: ['Dates without a time zone were read as America/New_York: 4.'],
  });
  expect((await send(logOf(said), '?timezone=Asia/Tokyo')).body).toMatchObject({ imported: 2, skipped: 4 });
  expect(await messages()).toMatchObject(said.map((text) => ({ text, at: '2023-06-19T18:20:00.000Z' })));
  expect(await world.pending('sleep')).toBeDefined();
  expect(await world.pending('index')).toBeUndefined();
});

test('a long log that is sent twice at once is stored once, searchable, and indexed', async () => {
  const { send, messages, path } = await open();
  const said = Array.from({ length: 600 }, (_, n) => `the tram was late n${n}`);
  const answers = await Promise.all([send(logOf(said)), send(logOf(said))]);
  expect(answers[0].body.imported + answers[1].body.imported).toBe(600);
  expect((await messages()).map(({ text }) => text)).toEqual(said);
  expect(await world.pending('index')).toBeDefined();
  expect((await world.api.get(`${path}/memories?query=n77`)).data[0].text).toBe(said[77]);
});

test('a broken line anywhere stores nothing', async () => {
  const { send, messages } = await open();
  const { status, body } = await send(`${logOf(Array(500).fill('hello there'))}\nnonsense\n${line('hi', 0)}`);
  expect([status, body.detail]).toEqual([400, expect.stringContaining('line 501 is not JSON')]);
  expect(await messages()).toEqual([]);
});

test('a forgotten message does not come back with its log', async () => {
  const { send, messages, path } = await open();
  await send(logOf(['my pin is 4711']));
  await world.api.raw('DELETE', `${path}/memories/${(await messages())[0].id}`);
  expect((await send(logOf(['my pin is 4711']))).body).toMatchObject({ imported: 0, skipped: 1 });
  expect(await world.api.all(`${path}/memories?query=4711`)).toEqual([]);
});
