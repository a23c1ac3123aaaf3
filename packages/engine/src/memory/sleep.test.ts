import { DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const chat = (settings) => openChat(world, settings);

const texts = (memories) => memories.map(({ text }) => text);
const LYON = { text: 'The user lives in Lyon.', sources: ['m1'], topics: ['home'] };

test('a changed fact supersedes the old one by id, which is kept as past', async () => {
  const { say, sleep, facts } = await chat();
  await say('I live in Lyon');
  await sleep([LYON]);
  await say('I moved to Porto');
  await sleep([
    { text: 'The user lives in Porto.', sources: ['m1'], supersedes: 'f1' },
    { text: 'The user owns a boat.', sources: ['m1'], supersedes: 'f9' },
  ]);

  expect(world.model.named('memory_extraction')[1].prompt).toContain('{"id":"f1","text":"The user lives in Lyon."}');
  const [boat, porto, lyon] = await facts('?past=true');
  expect([boat.supersededBy, porto.supersededBy, lyon.supersededBy]).toEqual([null, null, porto.id]);
  expect(texts(await facts())).not.toContain(LYON.text);
  expect(await say('where do I live?')).toMatch(
    /"2027-03-01: The user lives in Porto\.".*\(no longer true\) The user lives in Lyon/,
  );
});

test('one fact said three ways is one fact, also when sleep runs twice', async () => {
  const { path, say, sleep, facts } = await chat();
  await say('I have a cat', 'my cat, you know');
  world.model.scripts.memory_extraction = () => ({
    facts: [
      { text: 'The user has a cat.', sources: ['m1'] },
      { text: 'the user has cats', sources: [3] },
    ],
  });
  await world.api.post(`${path}/sleep`);
  const step = await world.pending('sleep');
  await Promise.all([world.run(step), world.run(step)]);
  await sleep([]);
  expect(world.model.named('memory_extraction')).toHaveLength(2);

  await say('I own a feline');
  await sleep([
    { text: 'The user owns a feline.', sources: ['m1'], repeats: 'f1' },
    { text: 'The user does not have a cat.', sources: ['m1'] },
  ]);
  expect((await facts()).map(({ text, messageIds }) => [text, messageIds.length])).toEqual([
    ['The user does not have a cat.', 1],
    ['The user has a cat.', 3],
  ]);
});

test("a user's fact must cite the user; what the persona said of itself is kept, for this user alone", async () => {
  const { personaId, say, sleep, facts } = await chat();
  world.model.scripts.reply = () => ({ messages: ['you sound like a nurse, and I grew up in Oslo'] });
  await say('long shift');
  await sleep([
    { text: 'The user is a nurse.', about: 'user', sources: ['m2'] },
    { text: 'The user is tall.', about: 'user', sources: ['m99'] },
    { text: 'The user is rich.', about: 'user' },
    { text: 'Mina is a spy.', about: 'persona', sources: ['m1'] },
    { text: 'Mina grew up in Oslo.', about: 'persona', sources: ['m2'] },
  ]);
  expect(await facts()).toMatchObject([{ text: 'Mina grew up in Oslo.', about: 'persona' }]);
  expect(await world.api.all(`/v1/personas/${personaId}/memories`)).toEqual([]);
});

test("'my interview is tomorrow' is stored with its date, and becomes a reason for an opener", async () => {
  const { say, sleep, facts } = await chat({ openers: true });
  await say('My interview is tomorrow');
  await sleep([{ text: 'The user has an interview tomorrow.', sources: ['m1'] }]);
  expect(await facts()).toMatchObject([{ text: 'The user has an interview on 2027-03-02.', at: iso(START) }]);
  await world.pass(20 * HOUR);
  await say('nervous');
  await world.pass(14 * HOUR);
  expect(
    world.model.named('reply').filter(({ prompt }) => prompt.includes('Ask how this went: The user has an interview')),
  ).toHaveLength(1);
});

test.each([
  ['in its sleep', [{ start: '22:00', end: '06:00', activity: 'sleep' }], 10],
  ['near its midnight', [], 12],
])('a conversation with new messages is slept on %s, once', async (_, routine, hours) => {
  const { say } = await chat({ routine, models: { schedule: 'off' } });
  const times = [];
  world.model.scripts.memory_extraction = () => times.push(world.clock.now()) && { facts: [] };
  await say('one', 'two');
  await world.pass(5 * DAY);
  expect(times.map((time) => Math.floor((time - START - hours * HOUR) / (2 * HOUR)))).toEqual([0]);
});

test('a long day goes in pieces, and a failure midway loses and repeats nothing', async () => {
  const { path, sleep, facts } = await chat();
  const messages = Array.from({ length: 150 }, (_, index) => ({
    clientId: `c${index}`,
    author: 'user',
    text: `note${index}`,
    at: iso(START - HOUR + index),
  }));
  await world.api.post(`${path}/history`, { messages });
  const extract = ({ prompt }) => ({
    facts: [{ text: `The user wrote ${/"text":"(note\d+)"/.exec(prompt)[1]}.`, sources: ['m1'] }],
  });
  await sleep((call) => (call.prompt.includes('"note60"') ? new Raw(401) : extract(call)));
  await sleep(extract);
  expect(texts(await facts())).toEqual(['The user wrote note120.', 'The user wrote note60.', 'The user wrote note0.']);
  expect(
    (await world.api.all('/v1/events')).map(({ type }) => type).filter((type) => type.startsWith('memory.')),
  ).toEqual(['memory.failed', 'memory.consolidated']);
});

test('history beyond the token budget is summarized, and the prompt says that there is more', async () => {
  await world.restart({ promptTokens: 3000 });
  const { say } = await chat();
  world.model.scripts.reply = () => ({ messages: ['mm'] });
  world.model.scripts.memory_extraction = () => ({ facts: [], summary: 'They talked about bees.' });
  const prompt = await say(...Array.from({ length: 14 }, (_, index) => `part${index} ${'buzz '.repeat(120)}`), 'and?');
  expect(prompt).toMatch(
    /part13.*"summaryOfEarlierChats":"They talked about bees\.".*"olderMessagesAreNotShown":true/s,
  );
  expect(prompt).not.toContain('part0 ');
  expect(prompt.length / 3.5).toBeLessThan(3000);
});

test('a forgotten fact comes back neither by search, history, summary, trace nor sleep', async () => {
  const { path, say, sleep, facts } = await chat();
  await say('I live in Lyon', 'I like tea', 'I still live in Lyon');
  await sleep([LYON], 'The user is at home in Lyon. They met on a Monday.');
  await say('hello again');
  await world.api.delete(`${path}/memories/${(await facts())[0].id}`);

  await sleep([{ ...LYON, text: 'The user is living in Lyon.' }]);
  expect([await facts(), await facts('?query=Lyon')]).toEqual([[], []]);
  const prompt = await say('where do I live?');
  expect([/Lyon/.test(prompt), /I like tea.*met on a Monday/s.test(prompt)]).toEqual([false, true]);
  for (const table of ['traces', 'facts', 'topics', 'conversations', 'forgotten'])
    expect(JSON.stringify(await world.db.query(`select * from ${table}`))).not.toMatch(/lyon|home/i);

  await sleep([]);
  await say('I live in Lyon');
  await sleep([LYON]);
  expect(texts(await facts())).toEqual([LYON.text]);
});

test('forgetting holds against a sleep and a draft that are in flight', async () => {
  const { path, say, sleep, facts } = await chat();
  await say('I live in Lyon');
  const [message] = await facts('?query=Lyon');
  await sleep(
    async ({ prompt }) =>
      prompt.includes('Lyon') &&
      world.api.delete(`${path}/memories/${message.id}`).then(() => ({ facts: [LYON], summary: 'Lyon' })),
  );
  expect(await facts()).toEqual([]);

  const { id } = await world.api.post(`${path}/memories`, { text: 'The code is 4417.' });
  world.model.scripts.reply = async ({ prompt }) => ({
    messages: [
      prompt.includes('4417') ? await world.api.delete(`${path}/memories/${id}`).then(() => '4417') : 'no idea',
    ],
  });
  expect(await say('the code?')).not.toContain('Lyon');
  await world.pass(MINUTE);
  expect((await world.api.bubbles(path.split('/').at(-1))).at(-1)).toBe('no idea');
});

test.each([
  ['auto', true, true],
  ['explicit', true, false],
  ['off', false, false],
])('with memory %s, /remember is %s and the rest is %s', async (memory, asked, rest) => {
  const { say, sleep } = await chat({ memory });
  await say('/remember my locker is 4417', 'I live in Lyon', 'a1', 'a2', 'a3');
  await sleep([{ ...LYON, sources: ['m3'] }]);
  await world.pass(3 * DAY);
  const prompt = await say('my locker? my town, Ly-something?');
  expect([prompt.includes('4417'), prompt.includes('Lyon')]).toEqual([asked, rest]);
});

test('forgetting takes a copy of the fact too, and leaves messages that only share a name', async () => {
  const { path, say, facts } = await chat();
  await say('I work at a bank in London');
  await world.pass(MINUTE);
  await say('/remember my biopsy in London');
  for (const text of ['The user had a biopsy in London.', 'The user had a picnic in London.'])
    await world.api.post(`${path}/memories`, { text });
  await world.api.delete(`${path}/memories/${(await facts()).at(-1).id}`);
  expect([texts(await facts()), (await facts('?query=bank'))[0].text]).toEqual([
    ['The user had a picnic in London.'],
    expect.stringContaining('bank in London'),
  ]);
});

test('a failed sleep is tried again each night, and a piece that never works is passed over', async () => {
  const { say } = await chat();
  await say('I live in Lyon');
  world.model.scripts.memory_extraction = () => 'no JSON here';
  await world.pass(30 * DAY);
  const told = (await world.api.all('/v1/events')).map(({ type }) => type).filter((type) => type.startsWith('memory.'));
  expect(told).toEqual([...Array(4).fill('memory.failed'), 'memory.consolidated']);
});

test.each([
  ['The user is on their medication.', 'The user is off their medication.'],
  ['The user has a sister.', 'The user has sisters.'],
])('after %s, the correction %s holds', async (before, after) => {
  const { say, sleep, facts } = await chat();
  await say('one');
  await sleep([{ text: before, sources: ['m1'] }]);
  await say('two');
  await sleep([{ text: after, sources: ['m1'], supersedes: 'f1' }]);
  expect([texts(await facts()), texts(await facts('?past=true'))]).toEqual([[after], [after, before]]);
});

test('facts of a loose shape are kept, and the trace counts the unusable ones', async () => {
  const { say, sleep, facts } = await chat();
  world.model.scripts.reply = () => ({ reply: ['I grew up in Oslo'] });
  await say('I keep bees');
  await sleep([
    { text: 'The user has a hive.', sources: 'm1', topics: 'bees, honey', about: 'User' },
    { text: 'Mina is from Oslo.', sources: 'M1, M2', about: 'character' },
    { text: 'I keep bees.', sources: 1 },
    { text: 'I grew up in Oslo.', sources: ['m1', 'm2'] },
    { text: 'Do I keep bees?', sources: ['m1'] },
    { text: 'The user is tall.', sources: ['f1'] },
    { sources: ['m1'] },
    null,
  ]);
  expect(texts(await facts())).toEqual(['The user said: I keep bees.', 'Mina is from Oslo.', 'The user has a hive.']);
  const [turn] = await world.api.all('/v1/turns');
  expect((await world.api.get(`/v1/turns/${turn.id}`)).trace.at(-1)).toMatchObject({
    name: 'memory.facts.checked',
    data: { added: 3, rejected: 5, reasons: { noSource: 2, question: 1, noText: 2 } },
  });
});

test('a title stays in a fact, and a day in Chinese gets its date', async () => {
  const { say, sleep, facts } = await chat();
  await say('one');
  await sleep(['Their favourite song is Yesterday.', '用户明天有考试。'].map((text) => ({ text, sources: ['m1'] })));
  expect(texts(await facts())).toEqual(['用户明天有考试。 (2027-03-02)', 'Their favourite song is Yesterday.']);
});

test('one unusable answer does not pass over messages that are old', async () => {
  const { path, sleep, facts } = await chat();
  const messages = [{ author: 'user', text: 'I live in Lyon', at: iso(START - 30 * DAY) }];
  await world.api.post(`${path}/history`, { messages });
  await sleep(() => 'no JSON here');
  await sleep([LYON]);
  expect(texts(await facts())).toEqual([LYON.text]);
});
