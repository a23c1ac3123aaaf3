// What a run meets while it lasts: retention, a move to another database, and changes to what its beats have begun.
import { Config, DAY, HOUR } from '@kith/contracts';
import { emptyDatabase } from '@kith/fixtures/database';
import { Play } from '@kith/fixtures/playing';
import { TestRoom } from '@kith/fixtures/rooms';
import { START, useWorld } from '@kith/fixtures/world';
import * as store from '@kith/store';
import { beforeEach, expect, test } from 'vitest';
import { prune } from '../api/fleet.ts';

const world = useWorld();
let conversationId: string;

beforeEach(async () => {
  await world.api.persona({ id: 'gm' });
  conversationId = (await world.api.post('/v1/conversations', { personaId: 'gm', userId: 'ana' })).id;
  let count = 0;
  world.model.scripts.reply = () => ({ messages: [`line ${++count}`] });
  await world.pass();
});

const SPEAK = { id: 'a', instruction: 'Greet them.' };
const BOOK = { id: 'a', action: 'book' };
const BYE = { id: 'b', after: 'a', text: 'Bye.' };
const DONE = { run: 'completed', a: 'done', b: 'done' };
const said = () => world.api.bubbles(conversationId);
const firstBeatOf = async (run) => (await run.read()).beats[0];

async function putAction(approval) {
  const action = { description: 'Books.', url: world.receiver.url, approval };
  world.receiver.secret = (await world.api.put('/v1/personas/gm/actions/book', action)).secret;
}

/** Starts a run, and stops after its first step. */
async function begin(beats, chat = { conversationId }) {
  await world.api.put('/v1/stories/tale', { beats });
  const { id } = await world.api.post('/v1/stories/tale/runs', chat);
  await world.step('story');
  return new Play(world, `/v1/stories/tale/runs/${id}`);
}

test.each([
  ['turn', SPEAK, ['recall', 'draft'], ['line 1', 'Bye.']],
  ['call', BOOK, ['act'], ['Bye.']],
])('retention keeps a %s until its run has ended, also if the workers were away', async (_, beat, steps, lines) => {
  await putAction('none');
  const run = await begin([beat, BYE]);
  await world.step(...steps);
  const path = `/v1/turns/${(await firstBeatOf(run)).turnId}`;
  expect((await world.api.get(path)).state).toBe('completed');
  world.clock.set(START + 9 * DAY);
  await prune(world.engine, Config.parse({}));
  await world.pass();
  expect([await run.standing(), await said()]).toEqual([DONE, lines]);
  await prune(world.engine, Config.parse({}));
  expect([(await world.api.raw('GET', path)).status, await world.api.all('/v1/action-calls')]).toEqual([404, []]);
});

test('a run goes on after an export and an import', async () => {
  await putAction('operator');
  const run = await begin([BOOK, { ...BYE, wait: '1h' }]);
  const parts = [];
  await store.exportDatabase(
    world.db,
    async (lines) => void parts.push(lines),
    () => {},
  );
  await emptyDatabase(world.db, {});
  await store.importDatabase(world.db, parts.join('').split('\n'), () => {}, {});
  await world.api.post(`/v1/action-calls/${(await firstBeatOf(run)).callId}/decision`, { approve: true });
  await world.pass(HOUR);
  expect([await run.standing(), await said()]).toEqual([DONE, ['Bye.']]);
});

test('a beat goes on as refused if its action is deleted while the call waits', async () => {
  await putAction('operator');
  const run = await begin([BOOK]);
  await world.api.delete('/v1/personas/gm/actions/book');
  await world.pass();
  expect(await run.read()).toMatchObject({ status: 'completed', beats: [{ callStatus: 'refused' }] });
});

test("a beat's words can be regenerated, and the run does not go back", async () => {
  const run = await Play.start(world, [SPEAK, { ...BYE, wait: '1h' }], { conversationId });
  await world.api.post(`/v1/turns/${(await firstBeatOf(run)).turnId}/regenerate`, {});
  await world.pass(HOUR);
  expect([await run.standing(), (await said()).slice(-2)]).toEqual([DONE, ['line 2', 'Bye.']]);
});

test.each([
  ['is cancelled', (_, turnId) => world.api.delete(`/v1/turns/${turnId}`), 'completed', ['hello', 'Bye.']],
  ['loses its persona', ({ path }) => world.api.patch(path, { personaIds: ['mina'] }), 'does_not_fit', ['hello']],
  ['loses a user', () => world.api.delete('/v1/users/ana'), 'completed', ['line 1', 'Bye.']],
])("a room's run ends if a beat's turn %s", async (_, meddle, ending, lines) => {
  const room = await TestRoom.of(world.api, ['mina', 'theo'], { respond: 'manual' });
  await room.say('ana', 'hello');
  await world.pass();
  const run = await begin([{ ...SPEAK, personaId: 'theo' }, BYE], { roomId: room.id });
  await meddle(room, (await firstBeatOf(run)).turnId);
  await world.pass();
  const messages = await world.api.all(`${room.path}/messages`);
  expect([(await run.standing()).run, messages.map(({ text }) => text)]).toEqual([ending, lines]);
});
