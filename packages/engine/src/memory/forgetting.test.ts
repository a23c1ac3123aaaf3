import { MINUTE } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const texts = (memories) => memories.map(({ text }) => text).sort();
const MIGRAINES = 'Alice does not like coffee after 6 pm, it gives her migraines.';
const SISTER = "Alice's sister likes coffee.";

test("only a fact and its copies are forgotten, and the other facts' messages and summary stay", async () => {
  const { api } = world;
  const { path, say, sleep, facts } = await openChat(world);
  await api.patch(path, { userName: 'Alice' });
  world.model.scripts.reply = () => ({ reply: ['mm'] });
  const others = ['I do not like coffee after 6, it gives me migraines', 'my sister likes coffee'];
  await say('I like coffee', ...others, 'yes I really like my coffee');
  await sleep([{ text: 'Alice likes coffee.', sources: ['m1'] }], `Alice likes coffee. ${SISTER}`);
  const [{ id }] = await facts();
  await api.post(`${path}/memories`, { text: MIGRAINES, pinned: true });
  for (const text of [SISTER, 'the user likes coffee']) await api.post(`${path}/memories`, { text });

  await api.delete(`${path}/memories/${id}`);
  expect(texts(await facts('?query=coffee'))).toEqual([MIGRAINES, SISTER, ...others, 'mm', 'mm'].sort());
  expect(await say('hi')).toContain(`"summaryOfEarlierChats":"${SISTER}"`);
});

test("forgetting a message leaves an operator's fact that sleep found again in it", async () => {
  const { path, say, sleep, facts } = await openChat(world);
  const text = 'The user is allergic to nuts.';
  await world.api.post(`${path}/memories`, { text, pinned: true });
  await say('no nuts for me');
  await sleep([{ text, sources: ['m1'] }]);
  await world.api.delete(`${path}/memories/${(await facts())[0].messageIds[0]}`);
  expect(texts(await facts('?query=nuts'))).toEqual([text]);
});

test('a fact from the seed is not deleted in vain: the answer says to edit the seed', async () => {
  const { api } = world;
  const personaId = await api.persona({ seed: 'Mina is a spy.', models: { initialization: 'off' } });
  await world.pass();
  const path = `/v1/personas/${personaId}/memories`;
  const [fact] = await api.all(path);
  expect(await api.raw('DELETE', `${path}/${fact.id}`)).toMatchObject({
    status: 409,
    body: { code: 'fact_from_seed', detail: expect.stringContaining('Edit the seed') },
  });
  await api.patch(`/v1/personas/${personaId}`, { seed: 'Mina is a florist.' });
  await world.pass();
  expect(texts(await api.all(path))).toEqual(['Mina is a florist.']);
});

async function withSecret(settings) {
  const chat = await openChat(world, settings);
  const path = `/v1/personas/${chat.personaId}/memories`;
  const { id } = await world.api.post(path, { text: 'The code is 4417.' });
  return { ...chat, forget: () => world.api.delete(`${path}/${id}`), conversationId: chat.path.split('/').at(-1) };
}

const traces = async () =>
  JSON.stringify(await world.db.query('select entries from traces union all select content from prompt_parts'));

test("a persona's fact that is forgotten during a draft is not said, even with a rewrite model, and leaves no trace", async () => {
  await world.restart({ models: { rewrite: 'custom/judge' } });
  const { say, forget, conversationId } = await withSecret();
  world.model.scripts.rewrite = () => ({ keep: true });
  await say('hello');
  expect(await traces()).toContain('4417');
  world.model.scripts.reply = async ({ prompt }) => ({
    reply: [prompt.includes('4417') ? await forget().then(() => '4417') : 'no idea'],
  });
  await say('the code?');
  await world.pass(MINUTE);
  expect(await world.api.bubbles(conversationId)).toEqual(['re: hello', 'no idea']);
  expect(await traces()).not.toContain('4417');
});

test('a reply that has begun stops when a fact that it recalled is forgotten', async () => {
  const { personaId, forget, conversationId } = await withSecret({ pace: 'brisk' });
  world.model.scripts.reply = () => ({ reply: ['let me think', 'it is 4417'] });
  await world.api.say(personaId, 'the code?');
  await world.step('recall', 'draft', 'send');
  await forget();
  await world.pass(MINUTE);
  expect(await world.api.bubbles(conversationId)).toEqual(['let me think']);
});
