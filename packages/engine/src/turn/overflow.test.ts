// More than a prompt can hold: nothing is left out untold, and nobody else pays for it.
import { DAY, HOUR, iso, SECOND } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { START, useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const NAPPING = { routine: [{ start: '11:00', end: '14:00', activity: 'sleep' }], models: { schedule: 'off' } };

async function trimmed() {
  const [turn] = await world.api.all('/v1/turns');
  const { trace, outcome } = await world.api.get(`/v1/turns/${turn.id}`);
  expect(outcome).toBe('replied');
  return trace.filter(({ name }) => name === 'turn.prompt.trimmed').map(({ data }) => data);
}

/** Slowly enough for the limit on a user's messages. */
async function sendMany(personaId, count, messageOf) {
  for (let index = 0; index < count; index++) {
    const { text, ...more } = messageOf(index);
    await world.api.say(personaId, text, more);
    world.clock.set(world.clock.now() + 5 * SECOND);
  }
}

test('each of 120 messages to a sleeping persona is in its prompt, if only in short, and is then slept on whole', async () => {
  const { personaId } = await openChat(world, { ...NAPPING, pace: 'brisk' });
  world.model.scripts.reply = () => ({ reply: ['wow'] });
  const textOf = (index) => `a${index}z ${'word '.repeat(50)}b${index}z`;
  await sendMany(personaId, 120, (index) => ({ text: textOf(index) }));
  await world.pass(4 * HOUR);

  const [{ prompt }, ...further] = world.model.named('reply');
  expect([new Set(prompt.match(/\b[ab]\d+z\b/g)).size, further]).toEqual([240, []]);
  expect(prompt.length / 3.5).toBeLessThan(8000);
  expect(await trimmed()).toMatchObject([{ pinnedFacts: 0, skimmedMessages: 116, unseenMessages: 0 }]);
  const sleptOn = world.model.named('memory_extraction').map((call) => call.prompt);
  expect(sleptOn.join()).toContain(textOf(0));
});

test('the last exchange outlasts 600 pinned facts, and those left out are counted', async () => {
  const { api } = world;
  const facts = Array.from({ length: 600 }, (_, index) => ({
    text: `Lore pin${index} ${'old '.repeat(25)}`,
    pinned: true,
  }));
  const { id: personaId } = await api.post('/v1/personas/import', {
    kith: 1,
    displayName: 'Mina',
    seed: 'A florist.',
    pace: 'instant',
    facts,
  });
  const { path, say } = await openChat(world, { personaId });
  await api.post(`${path}/memories`, { text: 'The user is allergic to nuts.', pinned: true });
  await say('my parrot is Kiwi');
  const prompt = await say('tell me of pin400');

  expect(prompt).toMatch(/Lore pin400 .*allergic to nuts.*my parrot is Kiwi.*re: my parrot is Kiwi/s);
  const leftOut = (await trimmed()).reduce((sum, { pinnedFacts }) => sum + pinnedFacts, 0);
  expect(leftOut + prompt.match(/Lore pin/g).length).toBe(600);
  expect(world.logged).toContainEqual(
    expect.objectContaining({ msg: expect.stringContaining('pinned facts do not fit') }),
  );
});

test("a voice note's description comes back with its message, at the part that matches", async () => {
  const { personaId, say, sleep, facts } = await openChat(world);
  world.model.scripts.reply = () => ({ reply: ['mm'] });
  const description = `${'and so on '.repeat(300)}my oboe teacher is Vera`;
  await world.api.say(personaId, 'listen', { attachments: [{ type: 'audio', description }] });
  await world.pass(SECOND);
  await say('a1', 'a2', 'a3', 'a4');
  await sleep([]);
  await world.pass(5 * DAY);
  expect((await facts('?query=oboe'))[0].text).toBe(`listen\n${description}`);
  expect(await say('who teaches me the oboe?')).toMatch(/earlierMessagesThatComeToMind.*teacher is Vera/);
});

test('30 messages with 20 of the longest descriptions each are answered, and so is the next one', async () => {
  const { personaId, say } = await openChat(world, { ...NAPPING, pace: 'brisk' });
  world.model.scripts.reply = () => ({ reply: ['wow'] });
  const description = Array.from({ length: 2600 }, (_, index) => `w${index}`).join(' ');
  const attachments = Array(20).fill({ type: 'file', description: description.padEnd(16_000, ' x') });
  await sendMany(personaId, 30, (index) => ({ text: `a${index}z`, attachments }));
  await world.pass(4 * HOUR);
  expect(new Set(world.model.named('reply')[0].prompt.match(/\ba\d+z\b/g)).size).toBe(30);
  await say('w7?');
  await world.pass(HOUR);

  const sizes = world.model.named('reply').map(({ prompt }) => prompt.length / 3.5);
  expect([sizes.length, sizes.filter((tokens) => tokens > 8000)]).toEqual([2, []]);
  const [{ most }] = await world.db.query('select max(cardinality(terms)) as most from messages');
  expect(most).toBeLessThan(16_004);
});

test('a long conversation is searched outside the transaction that others share', async () => {
  const [long, short] = [await openChat(world), await openChat(world)];
  const message = { author: 'user', text: 'tea '.repeat(100), at: iso(START - DAY) };
  await world.api.post(`${long.path}/history`, { messages: Array(500).fill(message) });
  const searchedInShared = [];
  const { db } = world.engine;
  const watched = (tx) => {
    const query = (text, values) => {
      if (text.one?.includes('from postings')) searchedInShared.push(`/v1/conversations/${values[0]}`);
      return tx.query(text, values);
    };
    return { ...tx, query };
  };
  world.engine.db = { ...db, sharedTransaction: (kind, work) => db.sharedTransaction(kind, (tx) => work(watched(tx))) };
  for (const { personaId } of [long, short]) await world.api.say(personaId, 'tea?');
  await world.pass(SECOND);
  expect([searchedInShared, world.model.named('reply').length]).toEqual([[short.path], 2]);
});
