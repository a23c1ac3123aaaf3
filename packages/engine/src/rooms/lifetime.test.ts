// What becomes of a room's rows when it or a persona is deleted, when the database is moved, and as they grow old.
import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { BOOKING, say, use } from '@kith/fixtures/acting';
import { emptyDatabase } from '@kith/fixtures/database';
import { rowsWith, tablesWith } from '@kith/fixtures/dump';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { prune } from '../api/fleet.ts';

const world = useWorld();

let answers;
beforeEach(() => {
  let count = 0;
  answers = [];
  world.model.scripts.reply = () => answers.shift() ?? say(`answer ${++count}`);
});

async function openRoom(settings = {}) {
  const room = await TestRoom.of(world.api, ['mina', 'theo', 'ida'], { id: 'harbour', ...settings });
  const book = { description: 'Books a table.', parameters: BOOKING, url: world.receiver.url, approval: 'operator' };
  await world.api.put('/v1/personas/mina/actions/book', book);
  await world.pass();
  return Object.assign(room, { key: await store.roomKeyOf(world.db, room.id) });
}

/** A room with an index, a fact, a stuck stream, and a persona that has a waiting call, a leave and a waiting turn. */
async function busyRoom() {
  const room = await openRoom();
  await world.api.subscribe(world.receiver, { events: ['room.message.received'] });
  world.receiver.respond = () => new Raw(500);
  for (let count = 0; count < 40; count++) await room.say('ana', `walrus ${count}`);
  const fact = { text: 'Ana has a walrus.', about: 'user', origin: 'sleep', at: 0, userId: 'ana', topics: ['Walrus'] };
  await memory.addFacts(world.db, room.key, [fact], { locale: 'en', timezone: 'UTC' }, 0);
  await memory.fillIndex(world.db, room.key);
  const leave = { mode: 'offline', reason: 'lunch', minutes: 60 };
  answers.push(use('book', { people: 2 }), { ...say('I will ask'), availability: leave });
  await room.say('ana', 'Mina, a table');
  await world.pass(MINUTE);
  await room.say('ana', 'Mina, are you back?');
  await world.api.post(`${room.path}/turns`, { personaId: 'mina' });
  return room;
}

test('a room that is deleted leaves only its entries in the audit log', async () => {
  const room = await busyRoom();
  expect(await tablesWith(world.db, room.key)).toEqual(
    'action_calls conversations cues deliveries events fact_index messages overrides persona_participants prompt_ends rooms search_indexes spaces steps turns user_participants'.split(
      ' ',
    ),
  );
  await world.api.delete(room.path);
  expect(await tablesWith(world.db, room.key, room.id, 'walrus')).toEqual(['audit']);
  for (const table of ['postings', 'index_entries', 'traces', 'fact_topics'])
    expect(await world.db.query(`select from ${table}`), table).toEqual([]);
});

test('a persona that is deleted leaves only its usage and its lines, and the room goes on', async () => {
  const room = await busyRoom();
  const [{ key }] = await world.db.query("select key from personas where id = 'mina'");
  await world.api.delete('/v1/personas/mina');
  expect(await tablesWith(world.db, key)).toEqual(['usage_log']);
  await room.say('ana', 'Theo?');
  await world.pass(MINUTE);
  expect(await room.speakers()).toEqual(['mina', 'theo']);
});

test('an export carries waiting turns, the line for the floor and cues, and the work is done after its import', async () => {
  const room = await openRoom({ respond: 'all' });
  const until = new Date(world.clock.now() + HOUR).toISOString();
  await world.api.put('/v1/personas/ida/availability', { mode: 'offline', until });
  const { id } = await room.say('ana', 'good morning');
  await world.together('recall');
  const waiting = () => world.db.query('select line, (select count(*) from cues where not settled) as cues from rooms');
  const before = await waiting();
  expect(before).toEqual([{ line: [expect.any(String), expect.any(String)], cues: 3 }]);

  const parts = [];
  await store.exportDatabase(
    world.db,
    async (lines) => void parts.push(lines),
    () => {},
  );
  await emptyDatabase(world.db, {});
  expect(await rowsWith(world.db, room.key)).toEqual([]);
  await store.importDatabase(world.db, parts.join('').split('\n'), () => {}, {});
  expect(await waiting()).toEqual(before);

  await world.pass(2 * HOUR);
  expect((await room.speakers()).sort()).toEqual(['ida', 'mina', 'theo']);
  const completed = (await room.events()).filter(({ type }) => type === 'room.turn.completed');
  expect(completed.map(({ data }) => data.messageIds)).toEqual(Array(3).fill(expect.arrayContaining([id])));
  expect(await waiting()).toEqual([{ line: [], cues: 0 }]);
});

test('retention takes old turns, cues, calls and events, and leaves a line that is still to be answered', async () => {
  const room = await openRoom();
  answers.push(use('book', { people: 2 }), say('I will ask'), new Raw(400));
  await room.say('ana', 'Mina, a table');
  await world.pass(MINUTE);
  await room.say('ana', 'Theo, hello');
  await world.pass(MINUTE);
  await world.api.patch('/v1/personas/ida', { paused: true });
  await room.say('ana', 'Ida, hello');
  await world.pass(30 * DAY);
  const lines = await room.lines();

  await prune(world.engine, { keepEventsDays: 1, keepTracesDays: 1, keepRecordsDays: 0 });
  expect(
    await world.db.query('select state, settled from turns left join cues on turn_id = id order by state'),
  ).toEqual([
    { state: 'failed', settled: false },
    { state: 'waiting', settled: false },
  ]);
  expect(await world.db.query('select from cues')).toHaveLength(2);
  expect(await world.db.query('select id from action_calls union all select id from events')).toEqual([]);
  expect(await room.lines()).toEqual(lines);

  await world.api.post('/v1/turns/retry');
  await world.api.patch('/v1/personas/ida', { paused: false });
  await world.pass(MINUTE);
  expect((await room.speakers()).slice(-2).sort()).toEqual(['ida', 'theo']);
});
