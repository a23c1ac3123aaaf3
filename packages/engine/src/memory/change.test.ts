import { HOUR, iso, MINUTE } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { describe, expect, test } from 'vitest';

const world = useWorld();

const texts = (memories) => memories.map(({ text }) => text);

describe.each(['persona', 'conversation'])("a %s's fact", (owner) => {
  async function open(fact) {
    const chat = await openChat(world);
    await world.pass();
    const owners = [`/v1/personas/${chat.personaId}`, chat.path];
    const [own, other] = owner === 'persona' ? owners : owners.toReversed();
    const added = await world.api.post(`${own}/memories`, fact);
    return {
      chat,
      added,
      elsewhere: `${other}/memories/${added.id}`,
      change: (body) => world.api.patch(`${own}/memories/${added.id}`, body),
      find: async (query) => texts(await world.api.all(`${own}/memories?query=${query}`)),
    };
  }

  test('keeps its id through an edit, and is found by its new words only', async () => {
    const { added, change, find, elsewhere } = await open({
      text: 'The dog is Rex.',
      topics: ['Rex', 'pets'],
      clientId: 'pet',
    });
    expect(await change({ text: ' The cat is Tom. ' })).toEqual({
      ...added,
      text: 'The cat is Tom.',
      topics: ['pets'],
    });
    expect([await find('Rex'), await find('Tom'), await find('pets')]).toEqual([
      [],
      ['The cat is Tom.'],
      ['The cat is Tom.'],
    ]);
    await change({ text: 'No pets.' });
    await change({ text: 'A fish.' });
    expect(await world.db.query('select name from topics')).toEqual([{ name: added.about }]);
    expect((await world.api.raw('PATCH', elsewhere, { pinned: true })).body.code).toBe('memory_not_found');
  });

  test('can be pinned, ended and brought back', async () => {
    const { added, change, find } = await open({ text: 'The dog is Rex.' });
    const until = iso(START + HOUR);
    expect([await change({}), await change({ pinned: true, until })]).toEqual([
      added,
      { ...added, pinned: true, until },
    ]);
    await world.pass(HOUR);
    expect(await find('Rex')).toEqual([]);
    expect(await change({ until: null })).toEqual({ ...added, pinned: true });
    expect(await find('Rex')).toEqual([added.text]);
  });

  test('that is edited during a draft has the reply written again', async () => {
    const { chat, change } = await open({ text: 'The code is 4417.', pinned: true });
    world.model.scripts.reply = async ({ prompt }) => {
      await change({ text: 'The code is 9902.' });
      return { messages: [/The code is (\d+)/.exec(prompt)[1]] };
    };
    await chat.say('the code?');
    await world.pass(MINUTE);
    expect(await world.api.bubbles(chat.path.split('/').at(-1))).toEqual(['9902']);
  });

  test('is embedded anew, and a vector of its old text that arrives late is dropped', async () => {
    await world.restart({ models: { embedding: 'custom/vectors' } });
    const meaning = (text) => [/dog|puppy/.test(text), /tea|drink/.test(text), /bus|ride/.test(text)].map(Number);
    const embed = ({ body }) =>
      new Raw(200, { data: body.input.map((text, index) => ({ index, embedding: meaning(text) })) });
    world.model.scripts.embedding = embed;
    const { change, find } = await open({ text: 'Has a dog.' });
    world.model.scripts.embedding = async (call) => {
      world.model.scripts.embedding = embed;
      await change({ text: 'Likes tea.' });
      return embed(call);
    };
    await change({ text: 'Takes the bus.' });
    expect([await find('drink'), await find('puppy'), await find('ride')]).toEqual([['Likes tea.'], [], []]);
  });
});

test('a message and a superseded fact are refused, each with its reason', async () => {
  const { path, say, sleep, facts } = await openChat(world);
  await say('I live in Oslo');
  await sleep([{ text: 'The user lives in Oslo.', sources: ['m1'] }]);
  const [old] = await facts();
  await say('I moved to Rome');
  await sleep([{ text: 'The user lives in Rome.', sources: ['m1'], supersedes: 'f1' }]);
  const refusal = async (id) => (await world.api.raw('PATCH', `${path}/memories/${id}`, { pinned: true })).body.code;
  expect([await refusal(old.id), await refusal(old.messageIds[0]), await refusal('none')]).toEqual([
    'fact_superseded',
    'not_a_fact',
    'memory_not_found',
  ]);
});

test('a fact from the seed can only be pinned, and stays pinned until a new seed leaves it out', async () => {
  const { api } = world;
  const prepareWith = (...facts) => {
    world.model.scripts.profile = () => ({ biography: 'Born in Busan.', facts });
    return world.pass();
  };
  const path = `/v1/personas/${await api.persona()}`;
  const pins = async () =>
    Object.fromEntries((await api.all(`${path}/memories`)).map(({ text, pinned }) => [text, pinned]));
  await prepareWith('She plays the oboe.');
  const [{ id, text }] = await api.all(`${path}/memories`);
  for (const change of [{ text: 'She sings.', pinned: true }, { until: iso(START) }])
    expect((await api.raw('PATCH', `${path}/memories/${id}`, change)).body.code).toBe('fact_from_seed');
  await api.patch(`${path}/memories/${id}`, { text, pinned: true });

  await api.patch(path, { hints: { likes: 'tea' } });
  await prepareWith('She likes tea.');
  expect(await pins()).toEqual({ [text]: true, 'She likes tea.': false });
  await api.patch(path, { seed: 'An oboist.' });
  await prepareWith(text);
  expect(await api.all(`${path}/memories`)).toMatchObject([{ id, pinned: true }]);
  await api.patch(path, { seed: 'A singer.' });
  await prepareWith('She sings.');
  expect(await pins()).toEqual({ 'She sings.': false });
});
