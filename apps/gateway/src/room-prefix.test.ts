import { KithClient } from '@kith/client';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

async function makeRooms(personaId, ids) {
  for (const id of ids) await world.api.post('/v1/rooms', { id, personaIds: [personaId], respond: 'manual' });
}

const say = (id) => world.api.post(`/v1/rooms/${encodeURIComponent(id)}/messages`, { userId: 'ana', text: id });

/** Polls to the log's end, two events a page, and gives the texts of the rooms' lines. */
async function linesOf(api, prefix) {
  const events = [];
  for (let cursor = '0', before; cursor !== before; ) {
    const page = await api.get(`/v1/events?limit=2&cursor=${cursor}&roomIdPrefix=${encodeURIComponent(prefix)}`);
    events.push(...page.data);
    [before, cursor] = [cursor, page.nextCursor];
  }
  expect(events.filter(({ data }) => !data.roomId?.startsWith(prefix))).toEqual([]);
  return events.filter(({ type }) => type === 'room.message.received').map(({ data }) => data.roomId);
}

test('a prefix is plain text, and finds rooms and their events in a list, a poll and a stream', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const wanted = ['a_%:', 'a_%:1', 'a_%:\u{10FFFF}z'];
  const all = ['ab%:1', 'a_x:1', 'A_%:1', 'a_%', 'a_%;', ...wanted];
  await makeRooms(personaId, all);
  const kith = new KithClient({ url: api.url, apiKey: api.key });
  const streamed = [];
  await api.say(personaId, 'direct');
  for await (const { type, data } of kith.stream({
    roomIdPrefix: 'a_%:',
    onConnection: async () => {
      for (const id of all) await say(id);
    },
  })) {
    if (type === 'room.message.received') streamed.push(data.roomId);
    if (data.roomId === wanted.at(-1)) break;
  }
  expect(streamed).toEqual(wanted);
  expect(await linesOf(api, 'a_%:')).toEqual(wanted);

  const first = await api.get('/v1/rooms?idPrefix=a_%25:&limit=2');
  const second = await api.get(`/v1/rooms?idPrefix=a_%25:&limit=2&cursor=${first.nextCursor}`);
  expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(wanted);
});

test('with over a thousand rooms under a prefix, a bound key still gets the events of its own rooms alone', async () => {
  const { api, db } = world;
  const [own, other] = [await api.persona(), await api.persona()];
  await makeRooms(own, ['many:own', 'few:own']);
  await makeRooms(other, ['many:other']);
  await db.query(
    `with made as (insert into conversations (id, created_at, last_activity_at)
       select 'room_filler' || n, 0, 0 from generate_series(1, 1001) n returning id)
     insert into rooms (key, id, persona_keys, respond, relay_depth, replies_per_minute, collections)
     select made.id, 'many:' || made.id, persona_keys, 'manual', 0, 1, '{}' from made, rooms where rooms.id = 'many:own'`,
  );
  for (const id of ['many:own', 'many:other', 'few:own', 'many:own', 'many:own']) await say(id);
  const bound = new Api(api.url, (await api.post('/v1/keys', { role: 'chat', personaIds: [own] })).key);
  expect(await linesOf(api, 'many:')).toEqual(['many:own', 'many:other', 'many:own', 'many:own']);
  expect(await linesOf(bound, 'many:')).toEqual(['many:own', 'many:own', 'many:own']);
});
