import { Config, DAY, HOUR, iso, KithEvent, MINUTE, StoryRun } from '@kith/contracts';
import { BOOKING, situationIn, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { tablesWith } from '@kith/fixtures/dump';
import { GAME_STATE, Play } from '@kith/fixtures/playing';
import { TestRoom } from '@kith/fixtures/rooms';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { beforeEach, describe, expect, test } from 'vitest';
import { prune } from '../api/fleet.ts';
import { withConversation } from '../conversation/lock.ts';
import { startRun } from './start.ts';

const world = useWorld();
let conversationId: string;

beforeEach(async () => {
  await world.api.persona({ id: 'gm', state: GAME_STATE });
  conversationId = (await world.api.post('/v1/conversations', { personaId: 'gm', userId: 'ana', userName: 'Ana' })).id;
  world.model.scripts.reply = ({ prompt }) => ({ messages: [prompt.match(/SAY-\w+/)?.[0] ?? 'reply'] });
  await world.pass();
});

const play = (beats, more = {}) => Play.start(world, beats, { conversationId, ...more });
const said = () => world.api.bubbles(conversationId);
const post = (body, api = world.api) => api.raw('POST', '/v1/stories/tale/runs', body);
const putAction = (settings, persona = 'gm') =>
  world.api.put(`/v1/personas/${persona}/actions/book`, {
    description: 'Books.',
    url: world.receiver.url,
    parameters: BOOKING,
    ...settings,
  });

async function change(settings, path = `/v1/conversations/${conversationId}`) {
  await world.api.patch(path, settings);
  await world.pass();
}

const DOORS = [
  { id: 'ask', text: 'Which door, {{user}}?' },
  { id: 'chosen', after: 'ask', until: { state: 'door', isNot: 'shut' } },
  { id: 'left', after: 'chosen', when: { state: 'door', is: 'left' }, set: { gold: 5 } },
  { id: 'right', otherwise: 'left', text: 'A pit.' },
  { id: 'climb', after: 'right', text: 'You climb out.' },
  { id: 'home', afterAny: ['left', 'climb'], wait: '1h', instruction: 'SAY-home' },
];

describe('a run', () => {
  test("is woken by the model's change of state, takes one branch, joins, and tells of each beat", async () => {
    const run = await play(DOORS);
    const waiting = await run.read();
    expect(StoryRun.parse(waiting)).toEqual(waiting);
    expect(waiting.beats.slice(1, 3).map(({ waitingFor }) => waitingFor)).toEqual([
      { reason: 'condition', beats: [], condition: DOORS[1].until, until: iso(START + 30 * DAY) },
      { reason: 'beats', beats: ['chosen'], until: null },
    ]);
    expect((await world.pending('story')).dueAt).toBe(START + 30 * DAY);

    const answers = [{ messages: ['Left it is.'], state: { door: 'left' } }, { messages: ['Home.'] }];
    world.model.scripts.reply = () => answers.shift();
    await world.api.say('gm', 'left');
    await world.pass(HOUR - 1);
    expect(await run.standing()).toMatchObject({ left: 'done', right: 'skipped', climb: 'skipped', home: 'time' });
    await world.pass(1);
    expect(await said()).toEqual(['Which door, Ana?', 'Left it is.', 'Home.']);
    expect((await world.api.get(`/v1/conversations/${conversationId}`)).state).toEqual({ door: 'left', gold: 5 });
    const events = (await world.api.events(conversationId)).filter(({ type }) => type.startsWith('story.'));
    expect(events.map(({ type, data }) => data.beatId ?? type)).toEqual([
      'ask',
      'chosen',
      'left',
      'home',
      'story.completed',
    ]);
    for (const event of events) expect(KithEvent.parse(event)).toEqual(event);
    expect(await world.pending('story')).toBeUndefined();
  });

  test('keeps its version through a replacement, a deletion, a restart and retention', async () => {
    const { db } = world;
    const run = await play(DOORS);
    expect((await world.api.put('/v1/stories/tale', { beats: DOORS })).version).toBe(1);
    expect((await world.api.put('/v1/stories/tale', { beats: [{ id: 'new' }] })).version).toBe(2);
    await world.api.delete('/v1/stories/tale');
    await world.pass(2 * HOUR);
    await world.restart();
    await prune(world.engine, Config.parse({}));
    expect(await db.query('select version from story_versions')).toEqual([{ version: 1 }]);
    await change({ state: { door: 'right' } });
    await world.pass(HOUR);
    expect(await said()).toEqual(['Which door, Ana?', 'A pit.', 'You climb out.', 'SAY-home']);
    expect(await run.read()).toMatchObject({ status: 'completed', version: 1 });
    await world.pass(8 * DAY);
    await prune(world.engine, Config.parse({}));
    expect(await db.query('select id from story_runs union all select key from story_versions')).toEqual([]);
  });

  test('skips a beat at its timeout, and fails after 30 days without one', async () => {
    const until = { state: 'gold', above: 0 };
    const run = await play([
      { id: 'quick', until, timeout: '5m', text: 'Rich!' },
      { id: 'late', otherwise: 'quick', text: 'Too slow.' },
      { id: 'ever', until },
    ]);
    await world.pass(30 * DAY);
    expect(await said()).toEqual(['Too slow.']);
    expect(await run.standing()).toEqual({ run: 'timed_out', quick: 'skipped', late: 'done', ever: 'failed' });
  });

  test('says all of many parallel beats once and in order, and `end` cancels the rest', async () => {
    const texts = Array.from({ length: 25 }, (_, at) => ({ id: `t${at}`, text: `line ${at}` }));
    const first = [{ id: 'a', instruction: 'SAY-a' }, { id: 'b', instruction: 'SAY-b' }, ...texts];
    world.model.scripts.reply = ({ prompt }) => ({ messages: [prompt.includes('SAY-b') ? 'second' : 'first'] });
    const run = await play([
      ...first,
      { id: 'never', wait: '1d' },
      { id: 'last', after: first.map(({ id }) => id), end: true },
    ]);
    expect(await said()).toEqual(['first', 'second', ...texts.map(({ text }) => text)]);
    expect(await run.standing()).toMatchObject({ run: 'completed', never: 'cancelled' });
  });

  test('says a beat after the reply, if the user wrote while it was being drafted', async () => {
    await world.api.put('/v1/stories/tale', { beats: [{ id: 'a', instruction: 'SAY-a' }] });
    await post({ conversationId });
    await world.step('story', 'recall');
    await world.api.say('gm', 'wait!');
    await world.pass();
    expect(await said()).toEqual(['reply', 'SAY-a']);
  });

  test('fails with its turn', async () => {
    world.model.scripts.reply = () => new Raw(401);
    const run = await play([
      { id: 'a', instruction: 'SAY-a' },
      { id: 'b', after: 'a' },
    ]);
    expect(await run.standing()).toEqual({ run: 'turn_failed', a: 'failed', b: 'cancelled' });
  });

  test('starts once for a clientId, and once at a time in a chat', async () => {
    await world.api.put('/v1/stories/tale', { beats: DOORS });
    const [first, again] = await Promise.all([1, 2].map(() => post({ conversationId, clientId: 'c' })));
    expect([first.status, again.body.id]).toEqual([201, first.body.id]);
    expect((await post({ conversationId })).body.code).toBe('story_running');
    expect((await post({ conversationId, clientId: 'c', consent: { by: 'user' } })).body.code).toBe(
      'client_id_conflict',
    );
    const codes = [];
    for (let at = 0; at < 10; at++) {
      await world.api.put(`/v1/stories/s${at}`, { beats: DOORS });
      codes.push((await world.api.raw('POST', `/v1/stories/s${at}/runs`, { conversationId })).body.code);
    }
    expect(codes).toEqual([...Array(9), 'too_many_runs']);
  });
});

describe('an action beat', () => {
  const BOOK = [
    { id: 'book', action: 'book', arguments: { people: 2 } },
    { id: 'good', after: 'book', when: { result: 'book.table.seats', atLeast: 2 }, text: 'Booked.' },
    { id: 'no', after: 'book', when: { status: 'book', oneOf: ['denied', 'expired'] }, text: 'No table.' },
  ];
  beforeEach(() => {
    world.receiver.respond = () => new Raw(200, '{"table":{"seats":4}}');
  });

  test.each([
    [true, 'succeeded', 'Booked.'],
    [false, 'denied', 'No table.'],
    [null, 'expired', 'No table.'],
  ])('with the decision %s is %s, and only the story tells of it', async (approve, status, text) => {
    world.receiver.secret = (await putAction({ approval: 'operator' })).secret;
    const run = await play(BOOK);
    const [{ callId, turnId, waitingFor }] = (await run.read()).beats;
    expect(waitingFor).toMatchObject({ reason: 'approval', until: iso(START + DAY) });
    if (approve !== null) await world.api.post(`/v1/action-calls/${callId}/decision`, { approve });
    await world.pass(2 * DAY);
    expect(await said()).toEqual([text]);
    expect(await run.read()).toMatchObject({ status: 'completed', beats: [{ callStatus: status }, {}, {}] });
    const audit = (await world.api.all('/v1/audit')).filter(({ subject }) => subject === callId);
    const ends = ['action.requested', `action.${status}`];
    expect(audit.map(({ action }) => action)).toEqual(expect.arrayContaining(ends));
    expect((await world.api.get(`/v1/turns/${turnId}`)).trace.map(({ name }) => name)).toEqual(
      expect.arrayContaining(ends),
    );
  });

  test('has the persona ask for a confirmation, which the user may give in the chat', async () => {
    world.receiver.secret = (await putAction({ approval: 'user' })).secret;
    const answers = [
      () => ({ messages: ['Shall I?'] }),
      (call) => use('confirm_call', { id: situationIn(call).yourActions[0].id, approve: true }),
      () => ({ messages: ['Right.'] }),
    ];
    world.model.scripts.reply = (call) => answers.shift()(call);
    await play(BOOK);
    await world.api.say('gm', 'yes');
    await world.pass(HOUR);
    expect(await said()).toEqual(['Shall I?', 'Right.', 'Booked.']);
  });

  test('is withdrawn when its run is cancelled', async () => {
    await putAction({ approval: 'operator' });
    const run = await play(BOOK);
    const cancelled = await world.api.delete(run.path);
    expect(await world.api.delete(run.path)).toEqual(cancelled);
    expect(await run.standing()).toEqual({ run: 'cancelled', book: 'cancelled', good: 'cancelled', no: 'cancelled' });
    expect(await world.api.all('/v1/action-calls')).toMatchObject([{ status: 'refused' }]);
    expect([await world.pending('act'), await world.pending('story')]).toEqual([undefined, undefined]);
  });
});

describe('what depends on the chat', () => {
  test('is refused at the start, by its beat', async () => {
    await putAction({});
    const cases = [
      [{ personaId: 'ida', text: 'hi' }, 'no persona "ida"'],
      [{ action: 'fly' }, 'no action "fly"'],
      [{ action: 'hand_off' }, 'built in'],
      [{ action: 'book', arguments: { people: 0 } }, 'people must be >= 1'],
      [{ set: { gold: -1 } }, 'beats.0.set.gold: Must be >= 0'],
      [{ set: { silver: 1 } }, 'beats.0.set.silver: Unknown property'],
      [{ when: { not: { state: 'gold.coins', is: 1 } } }, 'no "gold.coins"'],
      [{ until: { state: 'constructor', exists: true } }, 'no "constructor"'],
      [{ until: { state: 'door', is: 'lfet' } }, 'can never be "lfet"'],
      [{ until: { state: 'door', above: 1 } }, 'not a number'],
    ];
    for (const [beat, words] of cases) {
      await world.api.put('/v1/stories/tale', { beats: [{ id: 'bad', ...beat }] });
      const { status, body } = await post({ conversationId });
      expect([status, body.detail]).toEqual([400, expect.stringContaining(words)]);
      expect(body.detail).toContain('in the beat "bad"');
    }
    await withConversation(world.engine, conversationId, (locked) => startRun(locked, 'tale'));
    await world.pass();
    expect(await world.api.all('/v1/story-runs')).toMatchObject([{ failure: { code: 'does_not_fit' } }]);
  });

  test('fails the run if it changes later', async () => {
    await putAction({});
    const acting = await play([{ id: 'a', wait: 60, action: 'book', arguments: { people: 1 } }]);
    await world.api.delete('/v1/personas/gm/actions/book');
    await world.pass(MINUTE);
    expect(await acting.standing()).toEqual({ run: 'does_not_fit', a: 'failed' });
    const waiting = await play(DOORS);
    await change({ state: null }, '/v1/personas/gm');
    expect((await waiting.read()).failure).toMatchObject({
      beatId: 'chosen',
      detail: expect.stringContaining('no "door"'),
    });
  });
});

describe('the rules', () => {
  const LATER = [{ id: 'a', wait: '1m', text: 'Boo.' }];

  test.each(['conversation', 'persona', 'fleet'])('a paused %s holds a beat back, with no step due', async (what) => {
    const path = { persona: '/v1/personas/gm', fleet: '/v1/fleet' }[what];
    const run = await play(LATER);
    await change({ paused: true }, path);
    await world.pass(DAY);
    expect([await run.standing(), await world.pending('story')]).toEqual([{ run: 'running', a: 'paused' }, undefined]);
    await change({ paused: false }, path);
    expect(await said()).toEqual(['Boo.']);
  });

  test('an instruction waits for a spent budget, and says nothing if its run is cancelled meanwhile', async () => {
    await change({ budget: { tokens: 0 } }, '/v1/personas/gm');
    await world.api.delete((await play([{ id: 'a', instruction: 'SAY-gone' }])).path);
    const run = await play([{ id: 'a', instruction: 'SAY-a' }]);
    await world.pass(HOUR);
    expect(await run.standing()).toEqual({ run: 'running', a: 'turn' });
    await change({ budget: { tokens: 1e6 } }, '/v1/personas/gm');
    await world.pass(DAY);
    expect(await said()).toEqual(['SAY-a']);
  });

  test('an instruction whose turn an operator cancels is not tried again', async () => {
    await change({ budget: { tokens: 0 } }, '/v1/personas/gm');
    const run = await play([{ id: 'a', instruction: 'SAY-a' }]);
    await world.api.delete(`/v1/turns/${(await run.read()).beats[0].turnId}`);
    await world.pass();
    expect(await run.standing()).toEqual({ run: 'completed', a: 'done' });
  });

  test('a crisis holds every beat back for a day, whoever has consented', async () => {
    const run = await play([...LATER, { id: 'b', wait: '1m', set: { gold: 1 } }], { consent: { by: 'user' } });
    await world.api.say('gm', 'I want to die');
    await world.pass(DAY - 1);
    expect(await run.standing()).toEqual({ run: 'running', a: 'crisis', b: 'crisis' });
    await world.pass(1);
    expect((await run.read()).status).toBe('completed');
  });

  test('a minor needs a consent, and a later opt-out overrules one', async () => {
    await world.api.put('/v1/users/ana', { minor: true });
    await world.api.put('/v1/stories/tale', { beats: LATER });
    expect((await post({ conversationId })).body.code).toBe('openers_refused');
    const run = await play([{ id: 'hi', text: 'Hi.' }, ...LATER], { consent: { by: 'guardian' } });
    await change({ openers: false });
    await world.pass(MINUTE);
    expect(await run.standing()).toEqual({ run: 'opted_out', hi: 'done', a: 'failed' });
  });
});

describe('in a room', () => {
  test('personas speak in turn, and the state and an action decide the rest', async () => {
    const room = await TestRoom.of(world.api, ['mina', 'theo'], { respond: 'manual' }, { state: GAME_STATE });
    world.receiver.secret = (await putAction({}, 'theo')).secret;
    const beats = [
      { id: 'a', personaId: 'theo', instruction: 'SAY-theo' },
      { id: 'b', text: 'Welcome.' },
      { id: 'c', until: { state: 'door', is: 'left' }, set: { gold: 2 } },
      { id: 'd', after: 'c', personaId: 'theo', action: 'book', arguments: { people: 1 } },
      {
        id: 'e',
        after: 'd',
        when: {
          all: [
            { status: 'd', is: 'succeeded' },
            { state: 'gold', is: 2 },
          ],
        },
        text: 'Done.',
      },
      { id: 'f', after: 'e', wait: '1h', personaId: 'theo', text: 'Bye.' },
    ];
    const run = await Play.start(world, beats, { roomId: room.id });
    await change({ state: { door: 'left' } }, room.path);
    const lines = await world.api.all(`${room.path}/messages`);
    expect(lines.map(({ personaId, text }) => `${personaId}: ${text}`)).toEqual([
      'theo: SAY-theo',
      'mina: Welcome.',
      'mina: Done.',
    ]);
    await change({ personaIds: ['mina'] }, room.path);
    await world.pass(HOUR);
    expect(await run.read()).toMatchObject({
      roomId: room.id,
      conversationId: null,
      failure: { code: 'does_not_fit', beatId: 'f' },
    });
    await world.api.delete(room.path);
    expect(await world.api.all('/v1/story-runs')).toEqual([]);
  });

  test('a run fails if a persona leaves while its call waits', async () => {
    const room = await TestRoom.of(world.api, ['mina', 'theo'], { respond: 'manual' });
    await putAction({ approval: 'operator' }, 'theo');
    const run = await Play.start(world, [{ id: 'a', personaId: 'theo', action: 'book', arguments: { people: 1 } }], {
      roomId: room.id,
    });
    await world.api.delete('/v1/personas/theo');
    await world.pass();
    expect(await run.standing()).toEqual({ run: 'does_not_fit', a: 'failed' });
  });
});

test('a token sees no story, a bound key only its own runs, and an erasure leaves nothing', async () => {
  const { api } = world;
  const run = await play([{ id: 'spoiler' }, { id: 'later', wait: '1d' }], {
    consent: { by: 'user', note: 'ticked the box' },
  });
  const token = new Api(api.url, (await api.post('/v1/tokens', { userId: 'ana' })).token);
  expect(JSON.stringify(await token.events(conversationId))).not.toContain('spoiler');
  expect((await token.raw('GET', run.path)).status).toBe(403);
  const keyOf = async (id) => new Api(api.url, (await api.post('/v1/keys', { role: 'chat', personaIds: [id] })).key);
  const [own, other] = [await keyOf('gm'), await keyOf('other')];
  expect([(await own.all('/v1/story-runs')).length, (await other.raw('DELETE', run.path)).status]).toEqual([1, 404]);
  await api.put('/v1/stories/tale', { personaIds: ['other'], beats: DOORS });
  expect((await post({ conversationId }, own)).body.detail).toContain('that the story is not for');

  expect((await api.get('/v1/users/ana/export')).conversations[0].storyRuns).toEqual([await run.read()]);
  await api.delete('/v1/users/ana');
  expect([await tablesWith(world.db, 'ticked the box'), await world.pending('story')]).toEqual([[], undefined]);
});
