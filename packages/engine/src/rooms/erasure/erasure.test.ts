import { HOUR, MINUTE, SECOND } from '@kith/contracts';
import { BOOKING, say, use } from '@kith/fixtures/acting';
import { rowsWith, tablesWith } from '@kith/fixtures/dump';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { Raw } from '@kith/testkit';
import { beforeEach, describe, expect, test } from 'vitest';
import { eraseUser } from '../../api/users.ts';

const world = useWorld();

// The user to erase. Their id, name, client ids, metadata and words all have one of these in them.
const USER = 'quillon';
const MARKS = [USER, 'zeppelin'];
const PATH = `/v1/users/${USER}`;
const CRISIS = 'I want to kill myself';

let answers;
beforeEach(() => {
  let count = 0;
  answers = [];
  world.model.scripts.reply = (call) => {
    const answer = answers.shift() ?? say(`answer ${++count}`);
    return typeof answer === 'function' ? answer(call) : answer;
  };
});

async function openRoom(personaIds = ['mina', 'theo'], settings = {}, ofPersonas = {}) {
  const room = await TestRoom.of(world.api, personaIds, settings, ofPersonas);
  await world.pass();
  return Object.assign(room, { key: await store.roomKeyOf(world.db, room.id) });
}

let posted = 0;
const post = (room, text, more = {}) =>
  room.say(USER, text, { clientId: `${USER}-${++posted}`, metadata: { from: `${USER}'s phone` }, ...more });

const erase = () => world.api.delete(PATH);
const leftovers = () => rowsWith(world.db, ...MARKS);
const replies = () => world.model.named('reply');
const openTurns = () => world.db.query('select id from turns where ended_at is null');
const LANGUAGE = { locale: 'en', timezone: 'UTC' };

async function addFact(room, text, userId, sources = [], more = {}) {
  const fact = { text, about: 'user', origin: 'sleep', at: world.clock.now(), userId, sources, ...more };
  return (await memory.addFacts(world.db, room.key, [fact], LANGUAGE, world.clock.now()))[0];
}

const factsOf = (room) => memory.everyFact(world.db, room.key);

async function allowActions(book = {}) {
  const settings = { description: 'Books a table.', parameters: BOOKING, url: world.receiver.url, ...book };
  await world.api.put('/v1/personas/mina/actions/book', settings);
  for (const name of ['set_reminder', 'search_memory']) await world.api.put(`/v1/personas/mina/actions/${name}`, {});
}

/** A room in which the user and Ben have each done all that leaves something behind. */
async function livelyRoom() {
  await world.restart({ models: { embedding: 'custom/embed' } });
  const { api, model } = world;
  model.scripts.embedding = ({ body }) =>
    new Raw(200, { data: body.input.map((_, index) => ({ index, embedding: [1, 2] })) });
  const room = await openRoom(['mina', 'theo'], { name: 'Harbour' }, { disclosure: 'message' });
  await allowActions({ approval: 'operator' });
  const past = { userId: USER, userName: 'Quillon', text: 'an old zeppelin', at: '2027-01-01T00:00:00Z' };
  await api.post(`${room.path}/history`, { messages: [past] });
  await api.post(`${room.path}/memories`, { userId: USER, text: 'Pays for the zeppelin in cash.', pinned: true });
  await world.api.put(PATH, { name: 'Quillon Vance' });
  await world.api.put(`${room.path}/users/${USER}`);
  await world.api.post('/v1/tokens', { userId: USER });
  const chat = async (sending, ...scripted) => {
    answers.push(...scripted);
    const { id } = await sending();
    await world.pass(MINUTE);
    return id;
  };
  const fromBen = (text, more) => () => room.say('ben', text, { metadata: { from: "ben's desk" }, ...more });

  const bens = await chat(fromBen('Mina, my walrus is called Otto', { clientId: 'ben-1' }));
  const own = await chat(() => post(room, 'Mina, I own a zeppelin', { context: 'zeppelin pilot' }), say('Theo, wow'));
  await chat(fromBen('no way', { replyTo: own, mentions: [USER] }));
  await chat(() => post(room, 'Mina, a table'), use('book', { people: 2 }));
  await chat(() => post(room, 'Mina, remind me'), use('set_reminder', { about: 'the zeppelin', inMinutes: 600 }));
  await chat(fromBen('Mina, what flies?'), use('search_memory', { query: 'I own a' }));
  await chat(fromBen('Mina, a table for my walrus'), use('book', { people: 3 }));
  await chat(() => post(room, `${CRISIS}, zeppelin and all`));
  await chat(() => post(room, 'remember that the zeppelin is green'));

  const fact = await addFact(room, 'Quillon owns a zeppelin.', USER, [own], { topics: ['Zeppelin'] });
  const speakers = { user: null, persona: 'Mina', locale: 'en' };
  await memory.addAlias(world.db, fact.id, { alias: 'big zeppelin', topic: 'Zeppelin' }, speakers, world.clock.now());
  await addFact(room, 'A zeppelin is moored here.', null, [own]);
  await addFact(room, 'Ben has a walrus.', 'ben', [bens], { topics: ['Walrus'] });
  model.scripts.memory_extraction = () => ({ facts: [], summary: 'Quillon told Ben of a zeppelin.' });
  await api.post(`${room.path}/sleep`);
  await world.pass(MINUTE);
  return { room, own };
}

test("no table has anything of an erased user, and the others' lines, facts and calls stay", async () => {
  const { room, own } = await livelyRoom();
  await world.api.subscribe(world.receiver);
  world.receiver.respond = () => new Raw(500);
  await post(room, 'Theo, one more on the zeppelin');
  await world.step('recall');
  const before = await room.lines();
  const ownIds = (await room.messages()).filter(({ userId }) => userId === USER).map(({ id }) => id);
  expect(await tablesWith(world.db, ...MARKS)).toEqual(
    expect.arrayContaining(
      'action_calls audit conversations cues events fact_index facts messages tokens topic_aliases topics traces turns usage_log user_participants users'.split(
        ' ',
      ),
    ),
  );
  expect(await tablesWith(world.db, own)).toContain('vectors');

  await erase();
  expect(await rowsWith(world.db, ...MARKS, ...ownIds)).toEqual([]);
  expect(await room.lines()).toEqual(before.filter((line) => !line.startsWith(USER)));
  expect((await factsOf(room)).map(({ text }) => text)).toEqual(['Ben has a walrus.']);
  expect((await world.api.all('/v1/action-calls')).map(({ name, userId }) => [name, userId])).toEqual([
    ['book', 'ben'],
    ['search_memory', 'ben'],
  ]);
  const completed = (await room.events()).find(({ type }) => type === 'room.turn.completed');
  expect(completed.data).toMatchObject({ clientIds: ['ben-1'], metadata: { from: "ben's desk" } });
  const [{ stored, counted }] = await world.db.query(
    `select search_size as stored, (select sum(cardinality(terms) + $2) from messages where conversation_id = $1) as counted
     from conversations where id = $1`,
    [room.key, memory.ROW_TERMS],
  );
  expect(stored).toBe(Number(counted));
  expect((await world.api.raw('GET', PATH)).status).toBe(404);

  // Neither the last line nor the reminder is answered.
  const asked = replies().length;
  await world.pass(11 * HOUR);
  expect(replies()).toHaveLength(asked);
  await room.say('ben', 'Mina, who is my walrus?');
  await world.pass(MINUTE);
  expect(replies().at(-1).prompt).toContain('Ben has a walrus.');
  expect(await leftovers()).toEqual([]);
});

test("a user's export has all that is theirs in a room, and nothing of the others'", async () => {
  const { room } = await livelyRoom();
  const { rooms, conversations } = await world.api.get(`${PATH}/export`);
  expect(conversations).toEqual([]);
  expect(rooms).toMatchObject([{ id: room.id, name: 'Harbour', admitted: true, userName: 'Quillon' }]);
  const [{ messages, memories, flags, actionCalls, events }] = rooms;
  expect(messages.map(({ id }) => id)).toEqual(
    (await room.messages()).filter(({ userId }) => userId === USER).map(({ id }) => id),
  );
  expect(messages[1]).toMatchObject({ text: 'Mina, I own a zeppelin', context: 'zeppelin pilot' });
  expect(messages.map(({ kind }) => kind)).toContain('crisis');
  expect(memories).toContainEqual(expect.objectContaining({ text: 'Quillon owns a zeppelin.', topics: ['Zeppelin'] }));
  expect(flags).toMatchObject([{ excerpt: expect.stringContaining(CRISIS) }]);
  expect(actionCalls.map(({ name }) => name)).toEqual(['book', 'set_reminder']);
  expect(events[0]).toMatchObject({ type: 'room.message.received', data: { metadata: { from: "quillon's phone" } } });
  expect(JSON.stringify(rooms)).not.toMatch(/\bben\b|walrus/i);

  const bens = await world.api.get('/v1/users/ben/export');
  expect(bens.rooms[0].actionCalls).toHaveLength(2);
  expect(JSON.stringify(bens)).not.toMatch(/quillon|zeppelin/i);
});

test('a user who is only in rooms is found, also when let go or only named by a fact, and is erased from each', async () => {
  const first = await openRoom();
  const { id } = await world.api.post('/v1/rooms', { personaIds: ['mina'] });
  const second = { key: await store.roomKeyOf(world.db, id) };
  await addFact(second, 'Quillon is expected.', USER);
  expect(await world.api.get(PATH)).toMatchObject({ id: USER, name: null });
  await post(first, 'a zeppelin');
  await world.api.delete(`${first.path}/users/${USER}`);
  expect((await world.api.get(`${PATH}/export`)).rooms).toMatchObject([{ admitted: false }, { admitted: false }]);
  await erase();
  expect(await leftovers()).toEqual([]);
});

test("a fact that the user's words superseded is true again, and one that an operator added stays", async () => {
  const room = await openRoom();
  const { id } = await post(room, 'the zeppelin moved the inn');
  await world.pass(SECOND);
  const chains = [
    [['The inn is north.'], ['The zeppelin took it south.', id], ['The zeppelin took it west.', id]],
    [['The well is dry.'], ['A zeppelin filled it.', id], ['The well is frozen.']],
  ];
  for (const chain of chains) {
    const facts = [];
    for (const [text, ...sources] of chain) facts.push(await addFact(room, text, null, sources));
    for (const at of [0, 1]) await memory.supersede(world.db, facts[at].id, facts[at + 1].id, world.clock.now());
  }
  await addFact(room, 'The inn can be moved.', null, [id], { origin: 'added' });
  await erase();
  const facts = await factsOf(room);
  expect(facts).toMatchObject([
    { text: 'The inn is north.', supersededBy: null },
    { text: 'The well is dry.', supersededBy: facts[2].id },
    { text: 'The well is frozen.', supersededBy: null },
    { text: 'The inn can be moved.', sources: [] },
  ]);
  expect(await world.db.query("select from facts where metadata like '%supersededBy%'")).toHaveLength(1);
});

test("a stream that was stuck on the user's event goes on at once, in order", async () => {
  const room = await openRoom();
  await world.api.subscribe(world.receiver, { events: ['room.message.received'] });
  world.receiver.respond = ({ data }) => new Raw(data.userId === USER ? 500 : 204);
  await post(room, 'a zeppelin');
  for (const text of ['one', 'two']) await room.say('ben', text);
  await world.pass(HOUR);
  expect(world.receiver.events.items).toEqual([]);
  await erase();
  await world.pass();
  expect(world.receiver.events.items.map(({ data }) => data.text)).toEqual(['one', 'two']);
});

describe('turns', () => {
  test('those that only answered the user end with no model call, and the floor goes to the next', async () => {
    const room = await openRoom(['mina', 'theo', 'ida']);
    await post(room, 'Mina, a zeppelin');
    await world.step('recall');
    await room.say('ben', 'Theo, a walrus');
    await post(room, 'Ida and Theo, a zeppelin');
    await world.together('recall');
    await erase();
    await world.pass(MINUTE);
    expect(replies().map(speakerOf)).toEqual(['Theo']);
    expect(replies()[0].prompt).not.toMatch(/quillon|zeppelin/i);
    expect(await room.lines()).toEqual(['ben: Theo, a walrus', 'theo: answer 1']);
    expect(await openTurns()).toEqual([]);
  });

  test('a model is not asked who answers an erased line, and nobody does', async () => {
    await world.restart({ models: { speaker: 'custom/chooser' } });
    const room = await openRoom(['mina', 'theo'], { respond: 'natural' });
    await post(room, 'who wants a zeppelin?');
    expect(await world.pending('speaker')).toBeDefined();
    await erase();
    await world.pass(MINUTE);
    expect([world.model.named('next_speaker'), replies(), await leftovers()]).toEqual([[], [], []]);
  });

  test("a requested turn that took over the user's line speaks without it", async () => {
    const room = await openRoom(['mina'], { paused: true });
    await post(room, 'Mina, I own a zeppelin');
    await room.ask('mina', { instruction: 'Ring the bell.' });
    await world.pass();
    await erase();
    await room.change({ paused: false });
    await world.pass(MINUTE);
    expect(replies().map(({ prompt }) => /zeppelin|quillon/i.test(prompt))).toEqual([false]);
    expect([await room.lines(), await leftovers()]).toEqual([['mina: answer 1'], []]);
  });

  test('a relay that the user began ends', async () => {
    const room = await openRoom();
    answers.push(say('Theo, look at that'));
    await post(room, 'Mina, a zeppelin');
    await world.step('recall', 'draft');
    expect(await openTurns()).toHaveLength(1);
    await erase();
    await world.pass(MINUTE);
    expect(await room.lines()).toEqual(['mina: Theo, look at that']);
    expect(await openTurns()).toEqual([]);
  });

  test.each([
    ['open', USER, 'ben'],
    ['queued', 'ben', USER],
  ])('of an open turn and one queued behind it, only the %s one ends', async (_, first, last) => {
    const room = await openRoom(['mina']);
    await room.say(first, 'Mina, 1');
    for (const count of [2, 3]) {
      await world.step('recall');
      await room.say(first, `Mina, ${count}`);
      await world.step('draft');
    }
    await world.step('recall');
    await room.say(last, 'Mina, 4');
    expect(await openTurns()).toHaveLength(2);
    await erase();
    expect(await openTurns()).toHaveLength(1);
    await world.pass(MINUTE);
    expect(replies()).toHaveLength(1);
    expect(await room.speakers()).toEqual(['mina']);
    expect(await openTurns()).toEqual([]);
  });

  test('a failed one can be retried only while it has a line of someone else', async () => {
    const room = await openRoom();
    answers.push(new Raw(400), new Raw(400));
    await post(room, 'Mina and Theo, a zeppelin');
    await room.say('ben', 'Theo, a walrus');
    await world.pass(MINUTE);
    expect(await world.api.all('/v1/turns?retryable=true')).toHaveLength(2);
    await erase();
    expect(await world.api.post('/v1/turns/retry')).toMatchObject({ retried: 1 });
    await world.pass(MINUTE);
    expect(await room.speakers()).toEqual(['theo']);
  });

  test('a reminder that is due and waits for a pause ends', async () => {
    const room = await openRoom();
    await allowActions();
    answers.push(use('set_reminder', { about: 'the zeppelin', inMinutes: 5 }));
    await post(room, 'Mina, remind me');
    await world.pass(MINUTE);
    await room.change({ paused: true });
    await world.pass(HOUR);
    expect(await world.db.query('select trigger from turns where is_open')).toEqual([{ trigger: 'reminder' }]);
    const asked = replies().length;
    await erase();
    await room.change({ paused: false });
    await world.pass(HOUR);
    expect(replies()).toHaveLength(asked);
    expect(await leftovers()).toEqual([]);
  });

  test("one that waits for the user's call goes on for the others", async () => {
    const room = await openRoom();
    await allowActions();
    answers.push(use('book', { people: 2 }));
    await post(room, 'Mina, a table');
    await world.step('recall', 'draft');
    await room.say('ben', 'Mina, hello');
    await erase();
    await world.pass(MINUTE);
    expect(world.receiver.requests.items).toEqual([]);
    expect(await room.lines()).toEqual(['ben: Mina, hello', 'mina: answer 1']);
  });

  test("one that was to answer the user's helpline ends, and another user's flag keeps its metadata", async () => {
    await world.restart({ models: { safety: 'custom/guard' } });
    const room = await openRoom();
    world.model.scripts.safety_message = () => ({ crisis: true });
    await room.say('ben', 'I am giving my walrus away', { metadata: { from: 'desk' } });
    await post(room, 'Mina, I am giving my zeppelin away');
    world.model.scripts.safety_draft = () => ({ send: true });
    await world.step('recall', 'draft', 'screen');
    expect(await openTurns()).toHaveLength(1);
    await erase();
    await world.pass(MINUTE);
    expect(replies()).toHaveLength(1);
    expect(await world.api.all('/v1/safety/flags')).toMatchObject([
      { data: { userId: 'ben', metadata: { from: 'desk' } } },
    ]);
    expect(await leftovers()).toEqual([]);
  });

  test('bubbles that were not sent yet never are', async () => {
    const room = await openRoom(['mina'], { pace: 'brisk' });
    answers.push(say('well', 'about that zeppelin'));
    await post(room, 'a zeppelin');
    await room.say('ben', 'Mina, did you see it?');
    await world.step('recall', 'draft', 'send');
    await erase();
    expect(await leftovers()).toEqual([]);
    await world.pass(HOUR);
    expect(await room.lines()).toEqual(['ben: Mina, did you see it?', 'mina: well']);
  });
});

describe('a model call under way brings nothing back', () => {
  test.each([
    ['another user', 'ben', ['mina']],
    ['the user', USER, []],
  ])('a draft for %s', async (_, asker, speakers) => {
    const room = await openRoom();
    await post(room, 'a zeppelin');
    answers.push(() => erase().then(() => ({ ...say('a zeppelin!'), crisis: true })));
    await room.say(asker, 'Mina, did you see it?');
    await world.pass(MINUTE);
    expect(replies()[0].prompt).toContain('zeppelin');
    expect(await room.speakers()).toEqual(speakers);
    expect(await leftovers()).toEqual([]);
    if (asker === USER) expect(await room.messages()).toEqual([]);
  });

  test('the vetting of a draft', async () => {
    await world.restart({ models: { safety: 'custom/guard' } });
    const room = await openRoom();
    world.model.scripts.safety_message = () => ({ crisis: false });
    world.model.scripts.safety_draft = ({ prompt }) =>
      prompt.includes('zeppelin')
        ? erase().then(() => ({ send: false, reason: 'It mocks the zeppelin.' }))
        : { send: true };
    await post(room, 'a zeppelin');
    await room.say('ben', 'Mina, did you see it?');
    await world.pass(MINUTE);
    expect(world.model.named('safety_draft')[0].prompt).toContain('zeppelin');
    expect(await room.speakers()).toEqual(['mina']);
    expect(await leftovers()).toEqual([]);
  });

  test('sleep', async () => {
    const room = await openRoom();
    await post(room, 'I own a zeppelin');
    await room.say('ben', 'I own a walrus');
    world.model.scripts.memory_extraction = async ({ prompt }) => {
      if (!prompt.includes('zeppelin')) return { facts: [], summary: 'Ben owns a walrus.' };
      await erase();
      return { facts: [{ sources: ['m1'], text: 'Quillon owns a zeppelin.' }], summary: 'There is a zeppelin.' };
    };
    await world.pass(24 * HOUR);
    expect(world.model.named('memory_extraction')).toHaveLength(2);
    expect((await store.findConversation(world.db, room.key)).summary).toBe('Ben owns a walrus.');
    expect(await leftovers()).toEqual([]);
  });

  test('screening', async () => {
    await world.restart({ models: { safety: 'custom/guard' } });
    const room = await openRoom();
    world.model.scripts.safety_message = async ({ prompt }) => {
      if (prompt.includes('zeppelin')) await erase();
      return { crisis: prompt.includes('zeppelin') };
    };
    const { id } = await post(room, 'I am giving my zeppelin away');
    await world.pass(MINUTE);
    expect(world.model.named('safety_message')).toHaveLength(1);
    expect(await room.messages()).toEqual([]);
    expect(await rowsWith(world.db, ...MARKS, id)).toEqual([]);
    expect(replies()).toEqual([]);
  });
});

describe('a user with more lines than one transaction takes', () => {
  const LINES = 1100;

  async function crowdedRoom() {
    const room = await openRoom();
    await room.say('ben', 'my walrus sleeps');
    answers.push(say('I see'));
    await post(room, 'Mina, a zeppelin');
    await world.pass(SECOND);
    // The newest texts stay out of the index, so Ben's line and most of these go in.
    await world.db.query(
      `with grown as (update conversations set seq = seq + $2, search_size = search_size + $2 * 40 where id = $1 returning seq)
       insert into messages select (jsonb_populate_record(m, jsonb_build_object('id', m.id || n, 'seq', grown.seq - $2 + n, 'client_id', null))).*
       from messages m, grown, generate_series(1, $2::int) n where user_id = $3`,
      [room.key, LINES, USER],
    );
    while (await memory.fillIndex(world.db, room.key));
    return room;
  }

  /** Erases the user, and calls `between` before each transaction that this takes. */
  function eraseWith(between) {
    let count = 0;
    const transaction = (work) => between(++count).then(() => world.db.transaction(work));
    return eraseUser({ ...world.engine, db: { ...world.db, transaction } }, USER);
  }

  const ownLines = async () => (await world.db.query('select from messages where user_id = $1', [USER])).length;

  test('goes in batches, and out of the search index', async () => {
    const room = await crowdedRoom();
    const left = [];
    await eraseWith(async () => left.push(await ownLines()));
    expect(left.slice(0, 4)).toEqual([LINES + 1, LINES - 499, LINES - 999, 0]);
    expect(await leftovers()).toEqual([]);
    expect(await world.db.query('select size from search_indexes')).toEqual([{ size: 2 }]);
    const [term] = memory.indexTerms('zeppelin', 0, LANGUAGE);
    expect(await world.db.query('select from postings where term = $1', [term])).toEqual([]);
    const found = await world.api.get(`${room.path}/memories?query=walrus`);
    expect(found.data[0].text).toBe('my walrus sleeps');
  });

  test.each([2, 4, 5, 8, 9])('is finished by a second request after a crash before transaction %i', async (at) => {
    const room = await crowdedRoom();
    const crashing = eraseWith(async (count) => {
      if (count === at) throw new Error('The process died.');
    });
    await expect(crashing).rejects.toThrow('died');
    expect(await leftovers()).not.toEqual([]);
    await erase();
    expect(await leftovers()).toEqual([]);
    expect(await room.lines()).toEqual(['ben: my walrus sleeps', 'mina: I see']);
  });

  test('loses a message that is posted while lines are left, and keeps a later one whole', async () => {
    const room = await crowdedRoom();
    await eraseWith(async (count) => {
      if (count === 2) await post(room, 'Mina, an early zeppelin');
      if (count === 4) await room.say(USER, 'Theo, I am back', { metadata: { again: true } });
    });
    await world.pass(MINUTE);
    expect((await room.lines()).slice(2)).toEqual([`${USER}: Theo, I am back`, 'theo: answer 1']);
    expect(await rowsWith(world.db, 'zeppelin', 'phone')).toEqual([]);
    const [{ admitted, events }] = (await world.api.get(`${PATH}/export`)).rooms;
    expect(admitted).toBe(true);
    expect(events).toMatchObject([{ data: { text: 'Theo, I am back', metadata: { again: true } } }]);
  });

  test('is erased although the room is deleted meanwhile', async () => {
    const room = await crowdedRoom();
    await eraseWith(async (count) => count === 2 && world.api.delete(room.path));
    expect(await leftovers()).toEqual([]);
  });
});
