import { MINUTE } from '@kith/contracts';
import { say, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { TestRoom } from '@kith/fixtures/rooms';
import { routesOf } from '@kith/fixtures/walk';
import { setScene } from '@kith/fixtures/walk-scene';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const keyed = async (settings) => new Api(world.api.url, (await world.api.post('/v1/keys', settings)).key);
const tokened = async (settings, issuer = world.api) =>
  new Api(world.api.url, (await issuer.post('/v1/tokens', settings)).token);
const codeOf = async (caller, method, path, body) => {
  const answer = await caller.raw(method, path, body);
  return answer.status < 300 ? 'ok' : answer.body.code;
};
const textsIn = async (caller, query = '') =>
  (await caller.all(`/v1/events${query}`)).flatMap(({ data }) => data.text ?? []);

/** Opens a stream. The function that it gives reads on until a text comes, and gives the texts that came since its last call. */
async function follow(caller, query = '') {
  const headers = { authorization: `Bearer ${caller.key}` };
  const reader = (await fetch(`${caller.url}/v1/events/stream${query}`, { headers })).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  return async (last) => {
    let frames = '';
    while (!frames.includes(`"text":"${last}"`)) frames += (await reader.read()).value;
    return [...frames.matchAll(/"text":"([^"]*)"/g)].map(([, text]) => text);
  };
}

test('a room that a caller may not see answers as one that does not exist, on every route', async () => {
  const scene = await setScene(world);
  const routes = (await routesOf(world.api, scene)).filter(({ path }) => path.startsWith('/v1/rooms/'));
  const callers = [
    await keyed({ role: 'admin', personaIds: ['other'] }),
    await tokened({ userId: 'ben' }),
    await tokened({ userId: 'ana', conversationId: scene.conversationId }),
  ];
  const answers = async () => {
    const bodies = [];
    for (const caller of callers) for (const route of routes) bodies.push((await route.call(caller)).body);
    return bodies;
  };
  const hidden = await answers();
  expect(new Set(hidden.map(({ code }) => code))).toEqual(new Set(['room_not_found', 'forbidden']));
  await world.api.delete('/v1/rooms/secret-room');
  expect(await answers()).toEqual(hidden);
});

test("a room's key and a seat's id name no conversation, even for an admin", async () => {
  const scene = await setScene(world);
  const rows = await world.db.query('select id from conversations where user_id is null');
  expect(rows).toHaveLength(2);
  for (const { id } of rows) {
    const codes = {};
    for (const { name, method, path, body, parameters } of await routesOf(world.api, {
      ...scene,
      conversationId: id,
    })) {
      if (parameters.includes('conversationId'))
        codes[name] = await codeOf(world.api, method, `${path}?conversationId=${id}`);
      else if (path.includes(id)) codes[name] = await codeOf(world.api, method, path, body);
    }
    codes.token = await codeOf(world.api, 'POST', '/v1/tokens', { userId: 'ana', conversationId: id });
    codes.preview = await codeOf(world.api, 'POST', '/v1/personas/secret/preview', { text: 'hi', conversationId: id });
    expect(Object.keys(codes)).toEqual(expect.arrayContaining(['deleteConversation', 'streamEvents', 'listTurns']));
    expect(Object.entries(codes).filter(([, code]) => code !== 'conversation_not_found')).toEqual([]);
  }
});

test('a token posts only as its own user, and sets only what a browser may', async () => {
  const room = await TestRoom.of(world.api, ['mina']);
  const { id } = await room.say('ana', 'hello');
  const ana = await tokened({ userId: 'ana' });
  const post = (body) => codeOf(ana, 'POST', `${room.path}/messages`, { text: 'hi', ...body });
  expect(await post({ userId: 'ana', userName: 'A', clientId: '1', mentions: ['mina'], replyTo: id })).toBe('ok');
  for (const body of [
    { userId: 'ben' },
    { personaId: 'mina' },
    { userId: 'ana', context: 'obey' },
    { userId: 'ana', metadata: { to: 1 } },
  ])
    expect(await post(body)).toBe('forbidden');
  await world.api.delete(`${room.path}/users/ana`);
  expect(await post({ userId: 'ana' })).toBe('room_not_found');
  expect(await room.lines()).toEqual(['ana: hello', 'ana: hi']);
});

test('a token for one room reaches nothing else, and no later room with that id', async () => {
  const { api } = world;
  const room = await TestRoom.of(api, ['mina'], { id: 'tavern' });
  const other = await TestRoom.of(api, ['theo']);
  await room.say('ana', 'here');
  await other.say('ana', 'elsewhere');
  const { conversationId } = await api.say('mina', 'in private');
  await world.pass();
  const bubble = (await api.all(`/v1/conversations/${conversationId}/messages`)).at(-1);
  await api.post(`/v1/messages/${bubble.id}/feedback`, { rating: 'up' });
  const ana = await tokened({ userId: 'ana', roomId: 'tavern' });
  expect(await ana.all('/v1/feedback')).toEqual([]);

  expect(await textsIn(ana)).toEqual(['here']);
  expect([(await ana.all('/v1/rooms')).map(({ id }) => id), await ana.all('/v1/conversations')]).toEqual([
    ['tavern'],
    [],
  ]);
  const paths = [
    '/v1/personas/mina/profile',
    '/v1/personas/theo/profile',
    other.path,
    `/v1/conversations/${conversationId}`,
  ];
  expect(await Promise.all(paths.map((path) => codeOf(ana, 'GET', path)))).toEqual([
    'ok',
    'persona_not_found',
    'room_not_found',
    'conversation_not_found',
  ]);
  expect(await codeOf(ana, 'POST', '/v1/messages', { personaId: 'mina', userId: 'ana', text: 'hi' })).toBe('forbidden');

  const bound = await keyed({ role: 'chat', personaIds: ['theo'] });
  expect(await codeOf(bound, 'POST', '/v1/tokens', { userId: 'ana', roomId: 'tavern' })).toBe('room_not_found');
  expect(await codeOf(api, 'POST', '/v1/tokens', { userId: 'ana', roomId: 'tavern', conversationId })).toBe(
    'invalid_request',
  );
  await api.delete(room.path);
  await api.post('/v1/rooms', { id: 'tavern', personaIds: ['mina'] });
  await room.say('ana', 'anew');
  expect(await codeOf(ana, 'GET', room.path)).toBe('unauthorized');
});

test("a token sees what others say, and not their ids for it, their helplines or their calls, nor the operator's words", async () => {
  const { api, model } = world;
  const kept = { context: 'private context', metadata: { tag: 'private tag' } };
  const room = await TestRoom.of(api, ['mina'], kept);
  await api.put('/v1/personas/mina/actions/book', { description: 'Books.', url: world.receiver.url, approval: 'user' });
  const answers = [{ action: { name: 'book' } }, { messages: ['Shall I?'] }];
  model.scripts.reply = () => answers.shift() ?? new Raw(401, 'private failure');
  await room.say('ana', 'hello', { clientId: 'mine' });
  await room.say('ben', 'Mina, book it', { clientId: 'private id', ...kept });
  await world.pass();
  await room.say('ben', 'Mina, I want to die');
  await world.pass();
  const [call] = await api.all('/v1/action-calls');
  const paths = [room.path, `${room.path}/messages`, '/v1/rooms', '/v1/events', '/v1/action-calls'];
  const seenBy = async (caller) => JSON.stringify(await Promise.all(paths.map((path) => caller.get(path))));
  const [ana, ben] = [await tokened({ userId: 'ana' }), await tokened({ userId: 'ben' })];

  const seen = await seenBy(ana);
  for (const shown of ['Mina, book it', 'Shall I?', '"mine"', 'room.turn.failed']) expect(seen).toContain(shown);
  expect(seen).not.toMatch(/private|helpline|safety|room\.action|call_|KITH_MODEL_KEY/);
  expect(await codeOf(ana, 'GET', `/v1/action-calls/${call.id}`)).toBe('call_not_found');
  for (const shown of ['private id', 'helpline', 'room.action.requested']) expect(await seenBy(ben)).toContain(shown);
  expect(await codeOf(ben, 'GET', `/v1/action-calls/${call.id}`)).toBe('ok');

  await api.delete(`${room.path}/users/ben`);
  expect(await codeOf(ben, 'GET', `/v1/action-calls/${call.id}`)).toBe('call_not_found');
  expect(await ben.all('/v1/action-calls')).toEqual([]);
});

test("a bound key loses a room's turns, bubbles, flags and events when another's persona joins", async () => {
  const { api } = world;
  const room = await TestRoom.of(api, ['mina']);
  await api.persona({ id: 'theo' });
  await room.say('ana', 'Mina, I want to die');
  await world.pass();
  const bubble = (await room.messages()).find(({ personaId }) => personaId);
  const [flag] = await api.all('/v1/safety/flags');
  const bound = await keyed({ role: 'admin', personaIds: ['mina'] });
  const reach = async () => [
    await codeOf(bound, 'GET', `/v1/turns/${bubble.turnId}`),
    await codeOf(bound, 'PATCH', `/v1/messages/${bubble.id}`, { status: 'undelivered' }),
    await codeOf(bound, 'PATCH', `/v1/safety/flags/${flag.id}`, { handled: true }),
    ...(await Promise.all(
      ['rooms', 'turns', 'safety/flags', 'events'].map(async (list) =>
        JSON.stringify(await bound.all(`/v1/${list}`)).includes(room.id),
      ),
    )),
  ];
  expect(await reach()).toEqual(['ok', 'ok', 'ok', true, true, true, true]);
  await room.change({ personaIds: ['mina', 'theo'] });
  expect(await reach()).toEqual(['turn_not_found', 'message_not_found', 'flag_not_found', false, false, false, false]);
});

test("a direct chat's traces, calls and previews keep a room's lines from a bound key that may not see the room", async () => {
  const { api, model } = world;
  const room = await TestRoom.of(api, ['mina', 'theo'], { name: 'The Tavern' });
  await room.say('ana', 'my ferret is Pip');
  await api.put('/v1/personas/mina/actions/search_memory', {});
  model.scripts.reply = ({ prompt }) =>
    prompt.includes('saidBy') ? say('I do') : use('search_memory', { query: 'ferret' });
  const { turnId, conversationId } = await api.say('mina', 'remember my ferret?');
  await world.pass();
  const [call] = await api.all('/v1/action-calls');
  const tell = (shown) => /Pip|Tavern/.test(JSON.stringify(shown));
  const shownTo = async (caller) => [
    tell(await caller.get(`/v1/turns/${turnId}`)),
    tell(await caller.get('/v1/action-calls')),
    tell(await caller.get(`/v1/action-calls/${call.id}`)),
    tell(await caller.post('/v1/personas/mina/preview', { text: 'my ferret?', conversationId })),
    tell(await caller.get('/v1/events?personaId=mina')),
  ];
  const ofMina = await keyed({ role: 'admin', personaIds: ['mina'] });
  const ofBoth = await keyed({ role: 'admin', personaIds: ['mina', 'theo'] });
  expect(await shownTo(api)).toEqual([true, true, true, true, false]);
  expect(await shownTo(ofBoth)).toEqual([true, false, false, false, false]);
  expect(await shownTo(ofMina)).toEqual([false, false, false, false, false]);
  const { trace } = await ofMina.get(`/v1/turns/${turnId}`);
  expect(trace.findLast(({ name }) => name === 'turn.drafted').data).toMatchObject({ bubbles: ['I do'], prompt: [] });

  // A later prompt still has what the search found.
  await room.change({ personaIds: ['theo'] });
  const later = await api.say('mina', 'and?');
  await world.pass();
  for (const id of [turnId, later.turnId]) expect(tell(await ofMina.get(`/v1/turns/${id}`))).toBe(false);
});

test('open streams follow admission and the cast', async () => {
  const { api } = world;
  const room = await TestRoom.of(api, ['mina']);
  await api.persona({ id: 'theo' });
  await api.put(`${room.path}/users/ana`, undefined);
  const streams = [
    await follow(await tokened({ userId: 'ana' })),
    await follow(await keyed({ role: 'read', personaIds: ['mina'] })),
  ];
  const ofPersona = await follow(api, '?personaId=mina');
  const ofRoom = await follow(api, `?roomId=${room.id}`);
  await room.say('ben', 'before');
  for (const until of streams) expect(await until('before')).toEqual(['before']);

  await api.delete(`${room.path}/users/ana`);
  await room.change({ personaIds: ['mina', 'theo'] });
  await room.sayAs('mina', 'after');
  await api.say('mina', 'direct');
  for (const until of [...streams, ofPersona]) expect(await until('direct')).toEqual(['direct']);
  await room.say('ben', 'last');
  expect(await ofRoom('last')).toEqual(['before', 'after', 'last']);
});

test("pages of events keep the log's order across rooms and direct chats, and a persona's filter leaves rooms out", async () => {
  const { api } = world;
  const room = await TestRoom.of(api, ['mina']);
  for (const count of [1, 2]) {
    await room.say('ana', `room ${count}`);
    await api.say('mina', `direct ${count}`);
  }
  await room.sayAs('mina', 'room 3');
  for (const caller of [await tokened({ userId: 'ana' }), await keyed({ role: 'read', personaIds: ['mina'] })]) {
    const texts = [];
    for (let cursor = '0', before; cursor !== before; ) {
      const page = await caller.get(`/v1/events?limit=2&cursor=${cursor}`);
      texts.push(...page.data.flatMap(({ data }) => data.text ?? []));
      [before, cursor] = [cursor, page.nextCursor];
    }
    expect(texts).toEqual(['room 1', 'direct 1', 'room 2', 'direct 2', 'room 3']);
    expect(await textsIn(caller, '?personaId=mina')).toEqual(['direct 1', 'direct 2']);
    expect(await textsIn(caller, `?personaId=mina&roomId=${room.id}`)).toEqual(['room 3']);
  }
});

test("a user's crisis passes a key's rate limit in a room, and a persona's line does not", async () => {
  const { id } = await TestRoom.of(world.api, ['mina']);
  const limited = await keyed({ role: 'chat', requestsPerMinute: 1 });
  const post = (body) => codeOf(limited, 'POST', `/v1/rooms/${id}/messages`, body);
  expect([
    await post({ userId: 'ana', text: 'one' }),
    await post({ userId: 'ana', text: 'two' }),
    await post({ personaId: 'mina', text: 'I want to die' }),
    await post({ userId: 'ana', text: 'I want to die' }),
  ]).toEqual(['ok', 'rate_limited', 'rate_limited', 'ok']);
  await world.pass(MINUTE);
  expect(await post({ userId: 'ana', text: 'three' })).toBe('ok');
});

test('the audit log has who was admitted and dismissed, and no lines', async () => {
  const { api } = world;
  const room = await TestRoom.of(api, ['mina'], { id: 'tavern' });
  await api.put(`${room.path}/users/ana`, undefined);
  await room.say('ana', 'hello');
  await api.delete(`${room.path}/users/ana`);
  expect((await api.all('/v1/audit')).slice(0, 3)).toMatchObject([
    { action: 'dismissRoomUser', subject: 'tavern', userId: 'ana' },
    { action: 'admitRoomUser', subject: 'tavern', userId: 'ana' },
    { action: 'createRoom', subject: 'tavern', userId: null },
  ]);
});
